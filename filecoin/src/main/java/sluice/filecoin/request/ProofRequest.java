package sluice.filecoin.request;

import java.lang.foreign.MemorySegment;
import java.util.List;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.statement.PostStatement;
import sluice.filecoin.vanilla.Bincode;
import sluice.filecoin.vanilla.C1File;
import sluice.filecoin.vanilla.SectorProof;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

/**
 * A request as a client sends it, with nothing checked yet. Fields that its kind does not use are ignored, and may be
 * zero or empty. Miner and sector numbers are unsigned.
 *
 * @param registeredProof for PoRep it is ignored, since the payload names the type and cuzk-bench always sends 0
 * @param partitionIndex WindowPoSt: how many full partitions come before this request's first sector
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are the wire's, of any length; requests are never compared.
public record ProofRequest(
        ProofKind kind,
        long registeredProof,
        long minerId,
        long sectorNumber,
        int partitionIndex,
        byte[] randomness,
        byte[] commROld,
        byte[] commRNew,
        byte[] commDNew,
        Payload payload) {

    /**
     * The circuit, or a {@link SluiceException} that refuses the request. This is cheap: of a PoRep payload
     * it reads only as far as the proof type, which Rust and Go both put near the start.
     */
    public CircuitId circuit() {
        return proofType().circuit();
    }

    /** How many partitions the proof will have. As cheap as {@link #circuit}. */
    public int partitions() {
        RegisteredProof type = proofType();
        return kind.isPost()
                ? PostStatement.partitions(type, entries(type.circuit()).size())
                : type.circuit().partitions();
    }

    /** The sectors that a PoSt names, unsigned and rising, or none for sealing. As cheap as {@link #circuit}. */
    public List<Long> sectorNumbers() {
        return !kind.isPost()
                ? List.of()
                : entries(circuit()).parallelStream()
                        .filter(entry -> entry.length >= Long.BYTES)
                        .map(SectorProof::readNumber)
                        .sorted(Long::compareUnsigned)
                        .toList();
    }

    RegisteredProof proofType() {
        return kind == ProofKind.POREP ? C1File.peekType(c1()::open) : RegisteredProof.of(kind, registeredProof);
    }

    Payload.Source c1() {
        if (payload instanceof Payload.C1(Payload.Source source)) {
            return source;
        }
        throw new SluiceException("a PoRep request needs a commit-phase-1 output, not a list of vanilla proofs");
    }

    /** The entries, if there are as many as the circuit can take. None is read. */
    List<byte[]> entries(CircuitId circuit) {
        if (!(payload instanceof Payload.Entries(List<byte[]> entries))) {
            throw new SluiceException(
                    "a " + kind.title() + " request needs a list of vanilla proofs, not a commit-phase-1 output");
        }
        boolean window = kind == ProofKind.WINDOW_POST;
        int most = window ? Bincode.MOST_ENTRIES : circuit.partitions();
        if (entries.size() > most || entries.size() < (window ? 1 : most)) {
            throw new SluiceException("a %s request takes %s%d vanilla proof%s, but this one has %d"
                    .formatted(circuit, window ? "1 to " : "", most, most == 1 ? "" : "s", entries.size()));
        }
        return entries;
    }

    /** One of the request's 32-byte fields as a field element. */
    static Fr element(String name, byte[] bytes) {
        if (bytes.length != Fr.BYTES) {
            throw new SluiceException(name + " must have 32 bytes, but has " + bytes.length);
        }
        if (!Fr.isCanonical(MemorySegment.ofArray(bytes), 0)) {
            throw new SluiceException(name + " is not a canonical field element: its last byte is too large");
        }
        return Fr.fromBytes(bytes);
    }
}
