package sluice.app.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import sluice.filecoin.CircuitId;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.fixture.Fixtures;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.Submission;

/** Distinct requests of one circuit. Their payloads wait in files, so that they do not count as the prover's memory. */
public final class Samples {
    private record Sample(ProofRequest withoutPayload, Path file) {}

    private final List<Sample> samples;

    public Samples(CircuitId circuit, int count, Scratch scratch) {
        this(circuit, count, false, scratch);
    }

    /** @param empty whether they are PoReps of sectors with no data */
    public Samples(CircuitId circuit, int count, boolean empty, Scratch scratch) {
        samples = IntStream.range(0, count)
                .parallel()
                .mapToObj(index -> {
                    Path file = scratch.resolve(circuit + "-" + index + ".json");
                    ProofRequest request = empty
                            ? Fixtures.writeEmpty(RegisteredProof.usual(circuit), index + 1L, file)
                            : Fixtures.write(circuit, index + 1L, file);
                    return new Sample(with(request, Payload.c1(file)), file);
                })
                .toList();
    }

    public ProofRequest request(int index) {
        Sample sample = samples.get(index);
        return switch (sample.withoutPayload().kind()) {
            case POREP -> sample.withoutPayload();
            case SNAP, WINDOW_POST, WINNING_POST -> with(sample.withoutPayload(), Payload.vanillaFile(sample.file()));
        };
    }

    /** It has no request id, so it never joins an earlier job. */
    public Submission submission(int index) {
        return Submission.of("", request(index % samples.size()));
    }

    private static ProofRequest with(ProofRequest request, Payload payload) {
        return new ProofRequest(
                request.kind(),
                request.registeredProof(),
                request.minerId(),
                request.sectorNumber(),
                request.partitionIndex(),
                request.randomness(),
                request.commROld(),
                request.commRNew(),
                request.commDNew(),
                payload);
    }
}
