package sluice.filecoin.vanilla;

import java.util.List;
import sluice.filecoin.SectorSize;
import sluice.filecoin.TreeShape;

/**
 * How the official formats split a Merkle path. The trees of large sectors are stored as several base trees with one or
 * two levels on top, and each of those levels is a run of its own.
 */
enum ProofLayout {
    SINGLE("Single", 0),
    SUB("Sub", 1),
    TOP("Top", 2);

    /** The levels from {@code from} up to but not including {@code to}, under their JSON key. */
    record Run(String key, int from, int to) {}

    /** The variant's name in JSON. */
    final String variant;
    /** The variant's number in bincode, which is also its count of upper levels. */
    final int tag;

    ProofLayout(String variant, int tag) {
        this.variant = variant;
        this.tag = tag;
    }

    static ProofLayout of(TreeShape shape) {
        if (shape.equals(SectorSize.GIB_64.replicaTree())) {
            return TOP;
        }
        return shape.equals(SectorSize.GIB_32.replicaTree()) ? SUB : SINGLE;
    }

    List<Run> runs(TreeShape shape) {
        int base = shape.levels() - tag;
        return List.of(
                        new Run(this == SINGLE ? "path" : "base_proof", 0, base),
                        new Run("sub_proof", base, base + 1),
                        new Run("top_proof", base + 1, base + 2))
                .subList(0, tag + 1);
    }

    /** Whether root and leaf come before the path, rather than after it. */
    boolean rootFirst() {
        return this == SINGLE;
    }
}
