package sluice.actors.attempts;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Ending;
import sluice.actors.model.Peer;
import sluice.actors.model.Stage;
import sluice.actors.model.Want;

/** One partition at its gateway: its open attempts, and what the earlier ones have taught. */
final class Partition {
    /** A node that fell silent with this partition in flight. {@code process} is empty if it is known to be dead. */
    record Death(String node, String process, long at) {}

    final TrackedJob job;
    final int index;
    /** More than one only for a hedged WinningPoSt. */
    final List<Attempt> open = new ArrayList<>(1);

    /** The workers that have failed or lost it. */
    private final Set<String> failedAt = new LinkedHashSet<>();
    /** Those that its next attempt should keep away from, because of its wrong proofs. */
    Set<String> suspects = Set.of();
    /** One that its next attempt should have all the same, with a new partner; or empty. */
    String probe = "";

    final List<Death> deaths = new ArrayList<>(0);
    final List<Attempt> badProofs = new ArrayList<>(0);
    /** For each failure, the process that it is put down to, or empty. */
    final List<String> failures = new ArrayList<>(0);

    int nextNumber;
    /** The number of the last assignment that was left unanswered. */
    int ignoredNumber = -1;

    long retryAt = Long.MIN_VALUE;
    long lastBadProofAt = Long.MIN_VALUE;
    /** Set once verified. The partition is done when that has been committed. */
    @Nullable
    PartitionProof proof;

    boolean committed;

    Partition(TrackedJob job, int index) {
        this.job = job;
        this.index = index;
    }

    boolean suspect() {
        return !deaths.isEmpty() && proof == null;
    }

    boolean avoids(String worker) {
        return failedAt.contains(worker) || suspects.contains(worker);
    }

    boolean waiting() {
        return open.isEmpty() && proof == null;
    }

    /** Learns from an attempt that gave no proof. */
    void learn(Attempt attempt, Ending ending, long now) {
        switch (ending) {
            case PROVED, CANCELLED, REFUSED, STOPPED -> {}
            case GPU_LOST -> lose(attempt, attempt.gpu, now);
            case SYNTH_LOST -> lose(attempt, attempt.synth, now);
            case GPU_FAILED -> failAt(attempt.gpu);
            case SYNTH_FAILED -> failAt(attempt.synth);
            case EXPIRED, GATEWAY_LOST, BAD_INPUT -> failures.add("");
            case BAD_PROOF -> {
                failures.add("");
                probe = "";
                badProofs.add(attempt);
                lastBadProofAt = now;
            }
        }
    }

    /** Takes back all that was counted for a process whose end was ordered. Returns whether there was anything. */
    boolean excuse(String process) {
        deaths.removeIf(death -> death.process.equals(process));
        return failures.removeIf(process::equals);
    }

    private void failAt(Peer node) {
        failedAt.add(node.name());
        failures.add(node.process());
        probe = "";
    }

    private void lose(Attempt attempt, Peer node, long now) {
        failAt(node);
        // A node that never answered was dead before this partition reached it, and one death can end two hedges.
        boolean reached = node.equals(attempt.synth) || attempt.stage != Stage.RESERVING;
        if (reached && deaths.stream().noneMatch(death -> death.process.equals(node.process()))) {
            deaths.add(new Death(node.name(), node.process(), now));
        }
    }

    /** Learns from an attempt of the gateway's earlier life. */
    void recall(AttemptRecord past, long now) {
        nextNumber = Math.max(nextNumber, past.attempt().number() + 1);
        // Only the gateway's own deaths are certain. A node that was lost then may since have been pardoned.
        if (past.ending() == null || past.ending() == Ending.GATEWAY_LOST) {
            deaths.add(new Death("the gateway", "", now));
        }
    }

    Want.Part describe() {
        List<String> avoided =
                Stream.concat(failedAt.stream(), suspects.stream()).distinct().toList();
        if (open.isEmpty()) {
            return new Want.Part(index, nextNumber, avoided, probe, null);
        }
        Attempt attempt = open.getFirst();
        var placed = new Want.Placed(attempt.gpu.name(), attempt.synth.name(), attempt.proved());
        return new Want.Part(index, attempt.id.number(), avoided, probe, placed);
    }
}
