package sluice.filecoin.request;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.hash.Poseidon;
import sluice.filecoin.input.PostInput;
import sluice.filecoin.statement.PostStatement;
import sluice.filecoin.vanilla.Bincode;
import sluice.filecoin.vanilla.MerkleProof;
import sluice.filecoin.vanilla.SectorProof;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

/** Checks the sectors of a WindowPoSt or WinningPoSt. It goes on past a faulty one, so that all of them are named. */
final class PostCheck {
    /** A sector as it arrived. One whose entry did not parse has no proof, but keeps its place in the list. */
    private record Entry(long number, @Nullable SectorProof proof) {}

    private static final Comparator<Entry> BY_NUMBER = Comparator.comparing(Entry::number, Long::compareUnsigned);

    /** Fewer take the CPU too little time to be worth leaving to a prover. */
    private static final int SECTORS_TO_DEFER = 64;

    private final ProofRequest request;
    private final RegisteredProof type;
    private final CircuitId circuit;
    private final boolean hashes;
    private final SortedMap<Long, String> faults = new ConcurrentSkipListMap<>(Long::compareUnsigned);

    /** The leaves that each sound sector opens. */
    private final Map<Long, List<Long>> opened = new ConcurrentHashMap<>();

    private PostCheck(ProofRequest request, boolean hashes) {
        this.hashes = hashes;
        this.request = request;
        type = request.proofType();
        circuit = type.circuit();
    }

    static CheckedRequest run(ProofRequest request) {
        return new PostCheck(request, true).check();
    }

    /** If anything else is wrong, it hashes after all, so as to name every fault. */
    static CheckedRequest runWithoutHashes(ProofRequest request) {
        if (request.entries(request.circuit()).size() < SECTORS_TO_DEFER) {
            return run(request);
        }
        try {
            return new PostCheck(request, false).check();
        } catch (SluiceException _) {
            return run(request);
        }
    }

    private CheckedRequest check() {
        Fr randomness = ProofRequest.element("randomness", request.randomness());
        List<Entry> given = parse();
        List<Entry> entries = sortedWithoutRepeats(given);
        List<PostStatement.Sector> sectors = entries.stream()
                .map(entry -> new PostStatement.Sector(
                        entry.number(),
                        entry.proof() == null ? Fr.ZERO : entry.proof().commR()))
                .toList();
        int partitionIndex = circuit.kind() == ProofKind.WINDOW_POST ? request.partitionIndex() : 0;
        PostStatement statement = new PostStatement(type, request.minerId(), randomness, partitionIndex, sectors);
        entries.parallelStream().map(Entry::proof).filter(Objects::nonNull).forEach(this::checkSector);
        Optional<String> mistake = new OtherChallenge(
                        statement, opened, given.stream().map(Entry::number).toList())
                .explain();
        if (!faults.isEmpty()) {
            throw new FaultySectorsException(faults, entries.size(), mistake);
        }
        if (mistake.isPresent()) {
            throw new SluiceException(mistake.get());
        }
        List<SectorProof> proofs = entries.stream().map(Entry::proof).toList();
        return new CheckedRequest(
                statement,
                IntStream.range(0, statement.partitions())
                        .mapToObj(k -> input(statement, proofs, k))
                        .toList(),
                hashes);
    }

    private List<Entry> parse() {
        List<byte[]> entries = request.entries(circuit);
        IntStream.range(0, entries.size())
                .parallel()
                .filter(i -> entries.get(i).length != Bincode.entryLength(circuit))
                .findFirst()
                .ifPresent(i -> Bincode.requireLength(circuit, entries.get(i), i));
        return entries.parallelStream().map(this::parse).toList();
    }

    private Entry parse(byte[] bytes) {
        long number = SectorProof.readNumber(bytes);
        try {
            return new Entry(number, SectorProof.read(circuit, bytes));
        } catch (SluiceException e) {
            faults.put(number, String.valueOf(e.getMessage()));
            return new Entry(number, null);
        }
    }

    /** The verifier keeps sectors in a map by number, so no proof of another order, or with a repeat, would pass. */
    private static List<Entry> sortedWithoutRepeats(List<Entry> given) {
        List<Entry> sorted = given.stream().sorted(BY_NUMBER).toList();
        for (int i = 1; i < sorted.size(); i++) {
            if (sorted.get(i).number() == sorted.get(i - 1).number()) {
                throw new SluiceException(
                        "sector " + Long.toUnsignedString(sorted.get(i).number()) + " is in the request twice");
            }
        }
        return sorted;
    }

    /** A sector is judged by its own comm_r alone, so that no mistake in the request can make it look damaged. */
    private void checkSector(SectorProof proof) {
        try {
            if (hashes && !Poseidon.hash(proof.commC(), proof.commRLast()).equals(proof.commR())) {
                throw new SluiceException("comm_c and comm_r_last do not hash to comm_r");
            }
            TreeCheck tree = TreeCheck.poseidon("comm_r_last", proof.commRLast());
            List<MerkleProof> paths = proof.inclusions();
            if (hashes || !paths.stream().map(MerkleProof::root).allMatch(tree.root()::equals)) {
                Challenges.checkEach(paths.size(), i -> tree.require("the proof of challenge " + i, paths.get(i)));
            }
            opened.put(
                    proof.number(),
                    paths.stream().map(path -> path.path().index()).toList());
        } catch (SluiceException e) {
            faults.put(proof.number(), String.valueOf(e.getMessage()));
        }
    }

    private PostInput input(PostStatement statement, List<SectorProof> proofs, int partition) {
        if (circuit.kind() == ProofKind.WINNING_POST) {
            SectorProof only = proofs.getFirst();
            return new PostInput(
                    circuit,
                    only.inclusions().stream()
                            .map(one -> sector(only, List.of(one)))
                            .toList());
        }
        return new PostInput(
                circuit,
                statement
                        .places(partition)
                        .mapToObj(proofs::get)
                        .map(proof -> sector(proof, proof.inclusions()))
                        .toList());
    }

    private static PostInput.Sector sector(SectorProof proof, List<MerkleProof> inclusions) {
        return new PostInput.Sector(
                proof.commR(),
                proof.commC(),
                proof.commRLast(),
                inclusions.stream().map(MerkleProof::opening).toList());
    }
}
