package sluice.telemetry.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.RangeSet;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import sluice.groth16.SluiceException;

class BitfieldTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @Property(tries = 200, seed = "1")
    void runsAreReadAndWrittenAsLotusHasThem(@ForAll @Size(min = 1, max = 40) Set<@LongRange(max = 63) Long> numbers) {
        RangeSet<Long> read = Bitfield.read(JSON.valueToTree(StandInChain.runs(numbers)));

        assertThat(LongStream.range(0, 70).filter(read::contains)).containsExactlyInAnyOrderElementsOf(numbers);
        assertThat(Bitfield.write(Bitfield.of(numbers.stream().mapToLong(Long::longValue))))
                .isEqualTo(StandInChain.runs(numbers));
    }

    @Example
    void whatIsNoBitfieldIsNotTakenForAnEmptyOne() throws Exception {
        assertThat(Bitfield.read(JSON.readTree("[0]")).isEmpty()).isTrue();
        for (String text : new String[] {"null", "[1, -1]", "[\"a\"]", "[9223372036854775807, 2]"}) {
            assertThatThrownBy(() -> Bitfield.read(JSON.readTree(text))).isInstanceOf(SluiceException.class);
        }
    }
}
