package sluice.filecoin;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import sluice.groth16.SluiceException;

/** One of the twenty circuits, with the numbers that fix its structure. It prints as {@code porep-32g}. */
public record CircuitId(ProofKind kind, SectorSize size) {
    /** A PoRep node's parents in its own layer. */
    public static final int DRG_PARENTS = 6;
    /** A PoRep node's parents in the layer before. */
    public static final int EXPANDER_PARENTS = 8;
    /** How many parent labels are hashed into a label; the parents repeat to fill them. */
    public static final int LABEL_SLOTS = 37;

    public static List<CircuitId> all() {
        return Arrays.stream(ProofKind.values())
                .flatMap(kind -> Arrays.stream(SectorSize.values()).map(size -> new CircuitId(kind, size)))
                .toList();
    }

    public static CircuitId parse(String text) {
        String id = text.strip().toLowerCase(Locale.ROOT);
        return all().stream()
                .filter(circuit -> circuit.toString().equals(id))
                .findFirst()
                .orElseThrow(() -> new SluiceException("unknown circuit '" + text
                        + "': use porep, snap, wpost or winning, a dash, and 2k, 8m, 512m, 32g or 64g"));
    }

    /** The circuits that a word stands for: an id such as {@code snap-32g}, a kind such as {@code snap}, or a size. */
    public static List<CircuitId> matching(String text) {
        String word = text.strip();
        List<CircuitId> matches = all().stream()
                .filter(circuit -> Stream.of(
                                circuit.toString(), circuit.kind.id(), circuit.size.id(), circuit.size.title())
                        .anyMatch(word::equalsIgnoreCase))
                .toList();
        if (matches.isEmpty()) {
            throw new SluiceException("'" + text + "' names no circuit: write a kind (porep, snap, wpost or winning),"
                    + " a size (2k, 8m, 512m, 32g or 64g), or both, as in snap-32g");
        }
        return matches;
    }

    /** The shape of trees C and R. */
    public TreeShape replicaTree() {
        return size.replicaTree();
    }

    /** The shape of tree D. */
    public TreeShape dataTree() {
        return size.dataTree();
    }

    /** PoRep's layers of labels, which is also the height of a column. */
    public int layers() {
        return size.isProduction() ? 11 : 2;
    }

    /** The partitions of one proof. For WindowPoSt this is 1, and a request with more sectors has more. */
    public int partitions() {
        return switch (kind) {
            case POREP -> size.isProduction() ? 10 : 1;
            case SNAP ->
                switch (size) {
                    case KIB_2 -> 1;
                    case MIB_8 -> 4;
                    case MIB_512, GIB_32, GIB_64 -> 16;
                };
            case WINDOW_POST, WINNING_POST -> 1;
        };
    }

    /** The leaves that a partition opens in each of its {@linkplain #sectors sectors}. */
    public int challenges() {
        return switch (kind) {
            case POREP -> size.isProduction() ? 18 : 2;
            case SNAP -> size.nodeBits() <= SectorSize.MIB_8.nodeBits() ? 10 : 86;
            case WINDOW_POST -> 10;
            case WINNING_POST -> 1;
        };
    }

    /** The sectors in a partition. WinningPoSt's circuit sees its one sector as 66, with one challenge each. */
    public int sectors() {
        return switch (kind) {
            case POREP, SNAP -> 1;
            case WINDOW_POST ->
                switch (size) {
                    case KIB_2, MIB_8, MIB_512 -> 2;
                    case GIB_32 -> 2349;
                    case GIB_64 -> 2300;
                };
            case WINNING_POST -> 66;
        };
    }

    /** The leaves that one sector's vanilla PoSt opens: 10 for WindowPoSt, 66 for WinningPoSt. */
    public int leavesPerSector() {
        return kind == ProofKind.WINNING_POST ? sectors() : challenges();
    }

    /** The bits in a SnapDeals partition's index, which are the top bits of each of its challenges. */
    public int partitionBits() {
        return Integer.numberOfTrailingZeros(partitions());
    }

    /** SnapDeals: how many nodes of tree D, all at one height, a partition lists below its own root. */
    public int apexLeaves() {
        return size == SectorSize.KIB_2 ? 8 : 128;
    }

    /** SnapDeals: the level of tree D at which the apex leaves stand. */
    public int apexLevel() {
        return size.nodeBits() - partitionBits() - Integer.numberOfTrailingZeros(apexLeaves());
    }

    /** SnapDeals: the values of h that the circuit offers. A node's top h index bits choose its factor rho. */
    public List<Integer> highBitChoices() {
        return size == SectorSize.KIB_2 ? List.of(1, 1, 1, 1, 1, 1) : List.of(7, 8, 9, 10, 11, 12);
    }

    /** SnapDeals: the h that the network uses. */
    public int highBits() {
        return highBitChoices().get(3);
    }

    public OfficialFile paramsFile() {
        return OfficialFile.of(this, ".params");
    }

    public OfficialFile verifyingKeyFile() {
        return OfficialFile.of(this, ".vk");
    }

    @Override
    public String toString() {
        return kind.id() + "-" + size.id();
    }
}
