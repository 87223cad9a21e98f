package sluice.filecoin.input;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import sluice.filecoin.Vectors;
import sluice.filecoin.request.CheckedRequest;

class PartitionInputTest {
    private final byte[] bytes =
            CheckedRequest.check(Vectors.request("snap-2k")).partitionInput(0);

    @Test
    void refusesAnotherVersion() {
        bytes[0] = 2;
        assertThatThrownBy(() -> PartitionInput.fromBytes(bytes)).hasMessage("not a partition input of version 1");
    }

    @Test
    void refusesAnotherLength() {
        assertThatThrownBy(() -> PartitionInput.fromBytes(Arrays.copyOf(bytes, 99)))
                .hasMessage("a partition input of snap-2k has " + bytes.length + " bytes, not 99");
    }
}
