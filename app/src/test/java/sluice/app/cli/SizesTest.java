package sluice.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.groth16.SluiceException;

class SizesTest {
    @ParameterizedTest
    @CsvSource({
        "15GiB, 16106127360",
        "15 gib, 16106127360",
        "15G, 16106127360",
        "15Gi, 16106127360",
        "15GB, 15000000000",
        "1.5TB, 1500000000000",
        "512MiB, 536870912",
        "4096, 4096",
        "7 B, 7"
    })
    void readsWhatPeopleWrite(String text, long bytes) {
        assertThat(Sizes.parse(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "GiB", "-1GiB", "1,5GiB", "15 gigs", "15GiB free", "1e9", "99999999999TiB"})
    void refusesTheRestByName(String text) {
        assertThatThrownBy(() -> Sizes.parse(text))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining("'" + text + "'");
    }

    @Property(seed = "1", tries = 200)
    void readsBackWhatItPrints(@ForAll @LongRange(min = 1, max = 1L << 50) long bytes) {
        assertThat(Sizes.parse(Sizes.format(bytes))).isCloseTo(bytes, withinPercentage(5));
    }
}
