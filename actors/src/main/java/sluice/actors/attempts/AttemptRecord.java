package sluice.actors.attempts;

import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.model.Ending;

/**
 * What a gateway keeps of an attempt, so that a restart neither reuses its number nor forgets a death.
 *
 * @param ending null while it is open
 */
public record AttemptRecord(
        AttemptId attempt,
        String gpu,
        String synth,
        @Nullable Ending ending,
        String reason) {}
