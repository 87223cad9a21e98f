package sluice.filecoin;

/** The sector sizes that have registered proofs, in the order in which those are numbered. */
public enum SectorSize {
    KIB_2("2k", "2KiB", 6),
    MIB_8("8m", "8MiB", 18),
    MIB_512("512m", "512MiB", 24),
    GIB_32("32g", "32GiB", 30),
    GIB_64("64g", "64GiB", 31);

    private final String id;
    private final String title;
    private final int nodeBits;

    SectorSize(String id, String title, int nodeBits) {
        this.id = id;
        this.title = title;
        this.nodeBits = nodeBits;
    }

    /** The short name, as in a circuit id: {@code 32g}. */
    public String id() {
        return id;
    }

    /** The name inside a registered proof's name: {@code 32GiB}. */
    public String title() {
        return title;
    }

    /** The bits in a node's index. */
    public int nodeBits() {
        return nodeBits;
    }

    /** How many 32-byte nodes a sector holds. At 64 GiB this does not fit an int. */
    public long nodes() {
        return 1L << nodeBits;
    }

    public long bytes() {
        return nodes() * 32;
    }

    /** Tree D, over the unsealed data: binary, hashed with SHA-256. */
    TreeShape dataTree() {
        return new TreeShape(nodeBits, 1);
    }

    /** Trees C and R, over the columns and the replica: of arity 8, hashed with Poseidon. */
    public TreeShape replicaTree() {
        return new TreeShape(nodeBits, 3);
    }

    /** Whether mainnet has sectors of this size. */
    public boolean isProduction() {
        return nodeBits >= GIB_32.nodeBits;
    }
}
