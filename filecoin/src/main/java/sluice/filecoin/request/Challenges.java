package sluice.filecoin.request;

import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import sluice.filecoin.CircuitId;
import sluice.groth16.SluiceException;

/** Checks challenges in parallel, yet always reports the earliest failure. */
final class Challenges {
    @FunctionalInterface
    interface Check {
        /** Throws a {@link SluiceException} that says what is wrong with the challenge. */
        void run(int partition, int challenge);
    }

    private Challenges() {}

    /** Every challenge of a PoRep or SnapDeals request. */
    static void checkAll(CircuitId circuit, Check check) {
        checkEach(circuit.partitions() * circuit.challenges(), i -> {
            int partition = i / circuit.challenges();
            int challenge = i % circuit.challenges();
            try {
                check.run(partition, challenge);
            } catch (SluiceException e) {
                throw new SluiceException(
                        "bad vanilla proof in partition %d, challenge %d: %s"
                                .formatted(partition, challenge, e.getMessage()),
                        e);
            }
        });
    }

    static void checkEach(int count, IntConsumer check) {
        Optional<SluiceException> failure = IntStream.range(0, count)
                .parallel()
                .mapToObj(i -> attempt(check, i))
                .flatMap(Optional::stream)
                .findFirst();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private static Optional<SluiceException> attempt(IntConsumer check, int index) {
        try {
            check.accept(index);
            return Optional.empty();
        } catch (SluiceException e) {
            return Optional.of(e);
        }
    }
}
