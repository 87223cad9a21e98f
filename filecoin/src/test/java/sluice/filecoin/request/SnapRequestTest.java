package sluice.filecoin.request;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.filecoin.request.Requests.entries;
import static sluice.filecoin.request.Requests.refusal;
import static sluice.filecoin.request.Requests.withBytes;
import static sluice.filecoin.request.Requests.withEntries;

import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sluice.filecoin.Vectors;

class SnapRequestTest {
    private final ProofRequest good = Vectors.request("snap-8m");

    @Test
    void aFlippedBitIsNamedByItsPartition() {
        Random random = new Random(1);
        for (int trial = 0; trial < 40; trial++) {
            List<byte[]> entries = entries(good);
            int partition = random.nextInt(entries.size());
            byte[] entry = entries.get(partition);
            entry[random.nextInt(entry.length)] ^= (byte) (1 << random.nextInt(8));
            assertThat(refusal(withEntries(good, entries))).startsWith("bad vanilla proof in partition " + partition);
        }
    }

    @Test
    void namesABadApexLeaf() {
        List<byte[]> entries = entries(good);
        entries.get(2)[40] ^= 1;
        assertThat(refusal(withEntries(good, entries)))
                .endsWith("partition 2: the apex leaves do not lead to comm_d_new");
    }

    @Test
    void namesTheWrongCommitment() {
        byte[] other = new byte[32];
        String sound = "the vanilla proofs are sound, but the request does not fit them: their ";
        HexFormat hex = HexFormat.of();
        assertThat(refusal(withBytes(good, other, other, good.commRNew(), good.commDNew())))
                .isEqualTo(sound + "comm_r_old is " + hex.formatHex(good.commROld()));
        assertThat(refusal(withBytes(good, other, good.commROld(), other, good.commDNew())))
                .isEqualTo(sound + "comm_r_new is " + hex.formatHex(good.commRNew()));
        assertThat(refusal(withBytes(good, other, good.commROld(), good.commRNew(), other)))
                .isEqualTo(sound + "comm_d_new is " + hex.formatHex(good.commDNew()));
        assertThat(refusal(withBytes(good, other, good.commRNew(), good.commROld(), good.commDNew())))
                .startsWith(sound + "comm_r_old")
                .contains("their comm_r_new");
        assertThat(refusal(withBytes(good, other, good.commROld(), good.commRNew(), new byte[0])))
                .isEqualTo("comm_d_new must have 32 bytes, but has 0");
    }

    @Test
    void refusesPartitionsThatAreMissingOrOutOfOrder() {
        List<byte[]> entries = entries(good);
        assertThat(refusal(withEntries(good, entries.subList(0, 3))))
                .endsWith("takes 4 vanilla proofs, but this one has 3");
        Collections.swap(entries, 1, 2);
        assertThat(refusal(withEntries(good, entries))).contains("are sound", "in the order of their partitions");
    }
}
