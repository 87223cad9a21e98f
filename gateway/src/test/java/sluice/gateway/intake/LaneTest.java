package sluice.gateway.intake;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** On a clock that the test turns. */
class LaneTest {
    private static final long BUDGET = 6400;
    private static final int TIMEOUT_TICKS = 40;

    private final Queue<Runnable> clock = new ArrayDeque<>();
    private final List<String> dropped = new ArrayList<>();
    private final Lane lane = lane(1000);

    private Lane lane(int maxCalls) {
        return new Lane(BUDGET, maxCalls, Duration.ofSeconds(10), clock::add);
    }

    private Lane.Place enter(Lane into, String name) {
        return into.enter(reason -> dropped.add(name + ": " + reason)).orElseThrow();
    }

    private Lane.Place holding(String name, long bytes) {
        Lane.Place place = enter(lane, name);
        assertThat(place.take(bytes)).isCompleted();
        return place;
    }

    private void tick(int times) {
        for (int i = 0; i < times; i++) {
            clock.remove().run();
        }
    }

    private static final class Request {
        final Lane.Place place;
        long left;
        CompletableFuture<Void> room = CompletableFuture.completedFuture(null);

        Request(Lane.Place place, long bytes) {
            this.place = place;
            this.left = bytes;
        }
    }

    @Property(seed = "1", tries = 100)
    void halfReceivedRequestsNeverDeadlockAndStayWithinTheBound(@ForAll long seed) {
        var random = new Random(seed);
        int largest = 10_000;
        List<Request> present = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            present.add(new Request(enter(lane, "caller"), 1 + random.nextInt(largest)));
        }
        while (!present.isEmpty()) {
            List<Request> free =
                    present.stream().filter(one -> one.room.isDone()).toList();
            assertThat(free).isNotEmpty();
            Request request = free.get(random.nextInt(free.size()));
            if (request.left == 0) {
                request.place.leave();
                request.place.leave();
                present.remove(request);
            } else {
                long step = Math.min(request.left, 1 + random.nextInt(2000));
                request.left -= step;
                request.room = request.place.take(step);
            }
            assertThat(lane.usedBytes()).isLessThanOrEqualTo(BUDGET + largest);
        }
        assertThat(lane.usedBytes()).isZero();
    }

    @Test
    void allThatStallOrTrickleAreDroppedTogetherOnceTheirRoomIsNeeded() {
        holding("stalled", BUDGET);
        Lane.Place trickling = holding("trickling", BUDGET / 2);
        Lane.Place sending = holding("sending", BUDGET / 4);
        holding("spooling", BUDGET / 4).arrived();
        for (int i = 0; i < Lane.STALL_TICKS; i++) {
            trickling.received(1);
            sending.received(100);
            tick(1);
        }
        assertThat(dropped).isEmpty();

        assertThat(enter(lane, "real").take(BUDGET)).isCompleted();

        assertThat(dropped).map(line -> line.split(":", 2)[0]).containsExactly("stalled", "trickling");
    }

    @Test
    void onlyTheCallersOwnTimeCountsTowardsTheTimeout() {
        holding("first", BUDGET).arrived();
        Lane.Place second = holding("second", BUDGET);
        second.arrived();
        CompletableFuture<Void> room = enter(lane, "waiting").take(1);
        tick(2 * TIMEOUT_TICKS);
        assertThat(room).isNotDone();

        second.leave();
        tick(TIMEOUT_TICKS);
        assertThat(room).isCompleted();
        assertThat(dropped).isEmpty();
        tick(1);
        assertThat(dropped).containsExactly("waiting: the request took over 10 s to arrive");
    }

    @Test
    void aFullLaneDropsItsIdlestCallAndRefusesOnlyIfItHasNone() {
        Lane small = lane(2);
        Lane.Place sending = enter(small, "sending");
        Lane.Place idle = enter(small, "idle");
        tick(1);
        sending.received(1);

        enter(small, "new").arrived();
        assertThat(dropped).singleElement().asString().startsWith("idle");
        assertThat(idle.arrived()).isFalse();
        assertThat(idle.take(1)).isCancelled();

        sending.arrived();
        assertThat(small.enter(dropped::add)).isEmpty();
    }

    @Test
    void aPausedLaneHoldsItsCallsForAsLongAsItTakes() {
        lane.pause(true);
        Lane.Place whole = enter(lane, "whole");
        whole.arrived();
        var rooms = List.of(whole.take(0), enter(lane, "large").take(1));
        tick(2 * TIMEOUT_TICKS);
        assertThat(rooms).noneMatch(CompletableFuture::isDone);
        assertThat(lane.busy()).isFalse();

        lane.pause(false);
        assertThat(rooms).allMatch(CompletableFuture::isDone);
        assertThat(lane.busy()).isTrue();
        assertThat(dropped).isEmpty();
    }
}
