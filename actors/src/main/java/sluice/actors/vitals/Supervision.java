package sluice.actors.vitals;

import java.time.Duration;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.BehaviorInterceptor;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How every actor is supervised: one that throws is started again, and its failure is kept in the {@link Vitals}. */
public final class Supervision {
    private static final Logger LOG = LoggerFactory.getLogger(Supervision.class);
    private static final SupervisorStrategy RESTART = SupervisorStrategy.restartWithBackoff(
                    Duration.ofMillis(50), Duration.ofSeconds(5), 0.2)
            .withLoggingEnabled(false);

    private Supervision() {}

    /** The behavior must make its state inside {@code setup}, so that a restart begins clean. */
    public static <T> Behavior<T> restarting(Behavior<T> behavior) {
        return Behaviors.supervise(Behaviors.intercept(Recorder<T>::new, behavior))
                .onFailure(Throwable.class, RESTART);
    }

    private static final class Recorder<T> extends BehaviorInterceptor<T, T> {
        @SuppressWarnings("unchecked") // It looks at no message, so it may take any.
        Recorder() {
            super((Class<T>) Object.class);
        }

        @Override
        public Behavior<T> aroundStart(TypedActorContext<T> context, PreStartTarget<T> target) {
            return recording(context, () -> target.start(context));
        }

        @Override
        public Behavior<T> aroundReceive(TypedActorContext<T> context, T message, ReceiveTarget<T> target) {
            return recording(context, () -> target.apply(context, message));
        }

        @Override
        public Behavior<T> aroundSignal(TypedActorContext<T> context, Signal signal, SignalTarget<T> target) {
            return recording(context, () -> target.apply(context, signal));
        }

        private Behavior<T> recording(TypedActorContext<T> context, Supplier<Behavior<T>> step) {
            try {
                return step.get();
            } catch (RuntimeException | AssertionError e) {
                String path = context.asJava().getSelf().path().toStringWithoutAddress();
                boolean first = Vitals.of(context.asJava().getSystem()).failed(path, e.toString());
                LOG.error("The actor {} failed, and is started again: {}", path, e.toString(), first ? e : null);
                throw e;
            }
        }
    }
}
