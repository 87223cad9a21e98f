package sluice.filecoin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sluice.filecoin.hash.Sha254;

class WrittenFormsTest {
    /** What lotus-bench's help shows for a 2 KiB sector of zeros. */
    private static final String COMM_D = "baga6ea4seaqpy7usqklokfx2vxuynmupslkeutzexe2uqurdg5vhtebhxqmpqmy";

    private static final String COMM_R = "bagboea4b5abcbrshxgmmpaucffwp2elaofbcrvb7hmcu3653o4lsw2arlor4hn3c";
    private static final String COMM_R_HEX = "c647b998c78282296cfd1160714228d43f3b054dfbbb77172b68115ba3c3b762";

    @Test
    void anUnsealedCidHoldsTheRootOfItsData() {
        byte[] node = new byte[32];
        for (int level = 0; level < SectorSize.KIB_2.nodeBits(); level++) {
            node = Sha254.hash(node, node).toBytes();
        }
        assertThat(Commitment.UNSEALED.parse(COMM_D)).isEqualTo(node);
        assertThat(Commitment.UNSEALED.parse("d:" + COMM_D + " r:" + COMM_R + "\r\n"))
                .isEqualTo(node);
    }

    @Test
    void everyFormOfASealedCommitmentIsTheSame() {
        for (String form : List.of(
                COMM_R,
                " " + COMM_R.toUpperCase(Locale.ROOT),
                "r:" + COMM_R,
                "d:" + COMM_D + " r:" + COMM_R,
                COMM_R_HEX,
                "0X" + COMM_R_HEX.toUpperCase(Locale.ROOT))) {
            assertThat(HexFormat.of().formatHex(Commitment.SEALED.parse(form)))
                    .as(form)
                    .isEqualTo(COMM_R_HEX);
        }
    }

    @Test
    void aCidOfTheOtherKindIsNamed() {
        assertThatThrownBy(() -> Commitment.UNSEALED.parse(COMM_R)).hasMessageContaining("but is a sealed CID");
        assertThatThrownBy(() -> Commitment.SEALED.parse(COMM_D)).hasMessageContaining("but is an unsealed CID");
    }

    @Test
    void otherCidsAreRefused() {
        String sealedCodecOverSha = "bagboea4seaqmmr5ztddyfarjnt6rcydriiunipz3avg7xo3xc4vwqek3upb3oyq";
        for (String bad : List.of("", sealedCodecOverSha, COMM_R.substring(0, 64), COMM_R + "a", COMM_R_HEX + "0")) {
            assertThatThrownBy(() -> Commitment.SEALED.parse(bad))
                    .hasMessage("it must be 64 hex digits or a sealed CID (bagboea4b5abc...)");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1000", "f01000", "t01000", " F01000\n"})
    void aMinerIsANumberOrAnIdAddress(String text) {
        assertThat(MinerId.parse(text)).isEqualTo(1000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "f0", "f1000", "f21000", "-1", "f0-1", "18446744073709551616"})
    void anythingElseIsNoMiner(String text) {
        assertThatThrownBy(() -> MinerId.parse(text)).hasMessageContaining("is not a miner id");
    }
}
