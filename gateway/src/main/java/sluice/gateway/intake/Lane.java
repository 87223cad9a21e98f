package sluice.gateway.intake;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A budget of bytes, and of calls, for requests while they arrive.
 *
 * <p>A call takes room step by step as its bytes come, never for the length that it claims, so one that stalls holds
 * little more than it has sent. The call that holds most is not counted against the budget, so it can always finish, and
 * half-received requests cannot deadlock. When another call needs room, those that have stalled are dropped.
 *
 * <p>Time is counted in ticks, so that a pause of this process is not blamed on its callers. No callback runs under the lock.
 */
public final class Lane {
    static final Duration TICK = Duration.ofMillis(250);
    static final int STALL_TICKS = 8;

    /** Progress is this fraction of what a call holds, so that a trickle does not count. */
    private static final int PROGRESS_DIVISOR = 64;

    private static final Comparator<Place> IDLEST_LAST =
            Comparator.<Place>comparingInt(place -> place.idleTicks).thenComparingLong(place -> -place.held);

    private final long budget;
    private final int maxCalls;
    private final Duration receiveTimeout;
    private final Executor afterOneTick;
    private final Set<Place> places = new LinkedHashSet<>();
    private long used;
    private boolean paused;
    private boolean ticking;

    Lane(long budget, int maxCalls, Duration receiveTimeout, Executor afterOneTick) {
        this.budget = budget;
        this.maxCalls = maxCalls;
        this.receiveTimeout = receiveTimeout;
        this.afterOneTick = afterOneTick;
    }

    /** One call's share of the lane. */
    public final class Place {
        private final Consumer<String> onDropped;
        private @Nullable CompletableFuture<Void> room;
        private long wanted;
        private long held;
        private long progress;
        private int idleTicks;
        private int ticks;
        private boolean arrived;

        private Place(Consumer<String> onDropped) {
            this.onDropped = onDropped;
        }

        /**
         * Asks for more room, in place of any earlier request that still waits. Time spent waiting is not held against
         * the caller. Zero bytes wait only while the lane is paused. The future is cancelled if the place is lost.
         */
        public CompletableFuture<Void> take(long bytes) {
            var granted = new CompletableFuture<Void>();
            change(effects -> {
                if (places.contains(this)) {
                    room = granted;
                    wanted = bytes;
                } else {
                    effects.add(() -> granted.cancel(false));
                }
            });
            return granted;
        }

        public void received(int bytes) {
            synchronized (Lane.this) {
                progress += bytes;
                if (progress > held / PROGRESS_DIVISOR) {
                    progress = 0;
                    idleTicks = 0;
                }
            }
        }

        /** Says that the caller has sent everything, after which it is never dropped. False if it has been already. */
        public boolean arrived() {
            synchronized (Lane.this) {
                arrived = true;
                return places.contains(this);
            }
        }

        /** Gives back what it holds. Does nothing the second time. */
        public void leave() {
            change(effects -> remove(this, effects));
        }

        private boolean waits() {
            return room != null;
        }

        private boolean awaitsCaller() {
            return !arrived && !waits();
        }

        private boolean stalled() {
            return awaitsCaller() && idleTicks >= STALL_TICKS;
        }
    }

    /**
     * In a full lane the newcomer takes the place of the call that has been idle longest.
     *
     * @param onDropped is told why, if the call loses its place by being too slow
     * @return empty if the lane is full of calls that have done nothing wrong
     */
    public Optional<Place> enter(Consumer<String> onDropped) {
        var place = new Place(onDropped);
        List<Runnable> effects = new ArrayList<>();
        synchronized (this) {
            if (places.size() >= maxCalls) {
                Optional<Place> idlest =
                        places.stream().filter(Place::awaitsCaller).max(IDLEST_LAST);
                if (idlest.isEmpty()) {
                    return Optional.empty();
                }
                drop(idlest.get(), "the request had not arrived when another call needed its place", effects);
                settle(effects);
            }
            places.add(place);
            keepTicking();
        }
        effects.forEach(Runnable::run);
        return Optional.of(place);
    }

    /** A paused lane gives no room, so its calls wait, unread. */
    void pause(boolean pause) {
        change(_ -> paused = pause);
    }

    /** Whether a request is on its way in: neither stalled nor held back by a pause. */
    synchronized boolean busy() {
        return places.stream().anyMatch(place -> paused ? place.arrived && !place.waits() : !place.stalled());
    }

    synchronized long usedBytes() {
        return used;
    }

    synchronized long waiting() {
        return places.stream().filter(Place::waits).count();
    }

    private void keepTicking() {
        if (!ticking && !places.isEmpty()) {
            ticking = true;
            afterOneTick.execute(() -> change(this::tick));
        }
    }

    private void tick(List<Runnable> effects) {
        for (Place place : places.stream().filter(Place::awaitsCaller).toList()) {
            place.idleTicks++;
            if (++place.ticks > receiveTimeout.dividedBy(TICK)) {
                drop(place, "the request took over " + receiveTimeout.toSeconds() + " s to arrive", effects);
            }
        }
        ticking = false;
        keepTicking();
    }

    private void change(Consumer<List<Runnable>> change) {
        List<Runnable> effects = new ArrayList<>();
        synchronized (this) {
            change.accept(effects);
            settle(effects);
        }
        effects.forEach(Runnable::run);
    }

    private void settle(List<Runnable> effects) {
        if (!paused && !grant(effects)) {
            places.stream()
                    .filter(place -> place.held > 0 && place.stalled())
                    .toList()
                    .forEach(place -> drop(place, "the request stalled while another needed its room", effects));
            grant(effects);
        }
    }

    /** Serves the calls that are furthest along first, and says whether none is left waiting. */
    private boolean grant(List<Runnable> effects) {
        long largest = places.stream().mapToLong(place -> place.held).max().orElse(0);
        boolean fits = true;
        for (Place place : places.stream()
                .filter(Place::waits)
                .sorted(Comparator.comparingLong(one -> -one.held))
                .toList()) {
            fits &= place.wanted == 0 || used + place.wanted - Math.max(largest, place.held + place.wanted) <= budget;
            CompletableFuture<Void> room = place.room;
            if (room != null && (fits || place.wanted == 0)) {
                used += place.wanted;
                place.held += place.wanted;
                place.room = null;
                largest = Math.max(largest, place.held);
                effects.add(() -> room.complete(null));
            }
        }
        return fits;
    }

    private void drop(Place place, String reason, List<Runnable> effects) {
        remove(place, effects);
        effects.add(() -> place.onDropped.accept(reason));
    }

    private void remove(Place place, List<Runnable> effects) {
        if (places.remove(place)) {
            used -= place.held;
            CompletableFuture<Void> room = place.room;
            if (room != null) {
                effects.add(() -> room.cancel(false));
            }
        }
    }
}
