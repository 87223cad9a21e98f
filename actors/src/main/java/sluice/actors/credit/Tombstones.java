package sluice.actors.credit;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.AttemptId;
import sluice.actors.protocol.Message;

/** Remembers how attempts ended for a while, so that a late or repeated message cannot start one again. */
final class Tombstones {
    private record Stone(Message answer, long laidAt) {}

    private final Map<AttemptId, Stone> stones = new LinkedHashMap<>();

    /** The first ending stands. */
    void lay(AttemptId attempt, Message answer, long now) {
        stones.putIfAbsent(attempt, new Stone(answer, now));
    }

    /** What to tell whoever asks for this attempt again, or null if it has not ended. */
    @Nullable
    Message answer(AttemptId attempt) {
        Stone stone = stones.get(attempt);
        return stone == null ? null : stone.answer;
    }

    void forgetUpTo(long time) {
        Iterator<Stone> oldestFirst = stones.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next().laidAt <= time) {
            oldestFirst.remove();
        }
    }
}
