package sluice.filecoin.request;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import sluice.filecoin.RegisteredProof;
import sluice.filecoin.RegisteredProof.Version;
import sluice.filecoin.statement.PostStatement;
import sluice.groth16.field.Fr;

/**
 * Finds the mistake in a PoSt request whose sound vanilla proofs open other leaves than it challenges, by trying the
 * requests that may have been meant.
 *
 * @param opened the leaves that each sound sector opens, by its number
 * @param given the sectors' numbers in the order in which they came
 */
record OtherChallenge(PostStatement asked, Map<Long, List<Long>> opened, List<Long> given) {
    /** How far a partition index is looked for. */
    private static final int MOST_PARTITIONS = 3000;

    /** Empty if every sound sector answers what was asked. */
    Optional<String> explain() {
        long strays = IntStream.range(0, given.size())
                .filter(answered(asked).negate())
                .count();
        if (strays == 0) {
            return Optional.empty();
        }
        return Optional.of(likelyMistake().orElseGet(() -> unknownMistake(strays))
                + ". Sectors that only open other leaves are not damaged: keep them");
    }

    private Optional<String> likelyMistake() {
        if (asked.proof().version() == Version.WINNING_V1) {
            return Optional.empty();
        }
        var latest = new RegisteredProof(Version.WINDOW_V1_2, asked.proof().size());
        var first = new RegisteredProof(Version.WINDOW_V1, asked.proof().size());
        if (fits(latest, 0, asked.sectors())) {
            return Optional.of(madeFor(latest));
        }
        Optional<String> inOrder = partitionOf(first, asked.sectors())
                .map(index -> isPositional()
                        ? "the vanilla proofs were made for partition %d, but the request says %s"
                                .formatted(index, Integer.toUnsignedString(asked.partitionIndex()))
                        : madeFor(first) + "; they are for partition " + index);
        return inOrder.or(() -> partitionOf(first, asGiven())
                .map(_ -> "the sectors are not in rising order, and the challenges of " + first
                        + " depend on that order: sort them before making their vanilla proofs"));
    }

    private String madeFor(RegisteredProof type) {
        return "the vanilla proofs were made for proof type " + type + ", but the request says " + asked.proof();
    }

    private String unknownMistake(long strays) {
        return "the vanilla proofs open other leaves than the request challenges, in %d of %d sectors: check its %s"
                .formatted(
                        strays,
                        given.size(),
                        isPositional()
                                ? "randomness, and that no sector was added or left out after they were made"
                                : "randomness");
    }

    private Optional<Integer> partitionOf(RegisteredProof type, List<PostStatement.Sector> sectors) {
        return IntStream.range(0, MOST_PARTITIONS)
                .filter(index -> fits(type, index, sectors))
                .boxed()
                .findFirst();
    }

    private boolean fits(RegisteredProof type, int partitionIndex, List<PostStatement.Sector> sectors) {
        var meant = new PostStatement(type, asked.minerId(), asked.randomness(), partitionIndex, sectors);
        return IntStream.range(0, sectors.size()).allMatch(answered(meant));
    }

    /** A damaged sector says nothing either way. */
    private IntPredicate answered(PostStatement statement) {
        return place -> {
            List<Long> leaves = opened.get(statement.sectors().get(place).number());
            return leaves == null || leaves.equals(statement.challenges(place));
        };
    }

    private List<PostStatement.Sector> asGiven() {
        return given.stream()
                .map(number -> new PostStatement.Sector(number, Fr.ZERO))
                .toList();
    }

    private boolean isPositional() {
        return asked.proof().version() == Version.WINDOW_V1;
    }
}
