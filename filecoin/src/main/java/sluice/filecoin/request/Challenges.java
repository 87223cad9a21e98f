package sluice.filecoin.request;

import java.util.Optional;
import java.util.stream.IntStream;
import sluice.filecoin.CircuitId;
import sluice.groth16.SluiceException;

/** Runs a check on every challenge of a PoRep or SnapDeals request. */
final class Challenges {
    @FunctionalInterface
    interface Check {
        /** Throws a {@link SluiceException} that says what is wrong with the challenge. */
        void run(int partition, int challenge);
    }

    private Challenges() {}

    /** Checks in parallel, yet always reports the earliest failure. */
    static void checkAll(CircuitId circuit, Check check) {
        Optional<SluiceException> failure = IntStream.range(0, circuit.partitions() * circuit.challenges())
                .parallel()
                .mapToObj(i -> attempt(check, i / circuit.challenges(), i % circuit.challenges()))
                .flatMap(Optional::stream)
                .findFirst();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private static Optional<SluiceException> attempt(Check check, int partition, int challenge) {
        try {
            check.run(partition, challenge);
            return Optional.empty();
        } catch (SluiceException e) {
            return Optional.of(new SluiceException(
                    "bad vanilla proof in partition %d, challenge %d: %s"
                            .formatted(partition, challenge, e.getMessage()),
                    e));
        }
    }
}
