package sluice.filecoin.vanilla;

import java.util.Arrays;
import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.groth16.field.Fr;

/** One sector's vanilla PoSt (the official {@code FallbackPoStSectorProof}). */
public record SectorProof(long number, Fr commR, List<MerkleProof> inclusions, Fr commC, Fr commRLast) {
    public static final int HEAD_BYTES = Long.BYTES + Fr.BYTES;

    /** Parses an entry whose {@linkplain Bincode#requireLength length is right}. */
    public static SectorProof read(CircuitId circuit, byte[] entry) {
        Bincode in = new Bincode(entry);
        long number = in.readLong();
        Fr commR = in.readElement();
        in.readLength(1);
        List<MerkleProof> inclusions =
                in.readList(circuit.leavesPerSector(), () -> in.readMerkleProof(circuit.replicaTree()));
        return new SectorProof(number, commR, inclusions, in.readElement(), in.readElement());
    }

    /** The sector's number, which can be told even when the rest of the entry is damaged. */
    public static long readNumber(byte[] entry) {
        return new Bincode(entry).readLong();
    }

    /** The bytes of the comm_r that it claims, unchecked. Like the number, they are in the first {@link #HEAD_BYTES}. */
    public static byte[] readCommR(byte[] entry) {
        return Arrays.copyOfRange(entry, Long.BYTES, HEAD_BYTES);
    }

    public byte[] toBytes(CircuitId circuit) {
        byte[] entry = new byte[length(circuit)];
        Bincode out = new Bincode(entry);
        out.writeLong(number);
        out.writeElement(commR);
        out.writeLong(1);
        out.writeList(inclusions, out::writeMerkleProof);
        out.writeElement(commC);
        out.writeElement(commRLast);
        return entry;
    }

    static int length(CircuitId circuit) {
        return 3 * Long.BYTES
                + 3 * Fr.BYTES
                + circuit.leavesPerSector() * Bincode.merkleProofLength(circuit.replicaTree());
    }
}
