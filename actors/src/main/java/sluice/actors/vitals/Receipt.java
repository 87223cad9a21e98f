package sluice.actors.vitals;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.actors.model.Role;
import sluice.actors.protocol.Message;

/**
 * All that is remembered of a message, which leaves out its content.
 *
 * @param sender a role, {@code operator} or {@code self}; empty if the message is not of the protocol
 * @param at milliseconds since 1970
 */
public record Receipt(String kind, String sender, long at) {
    /**
     * These come every second, or with each step of an actor's threads, and would crowd out the rest. The first two are
     * Pekko's wrappers, of a timer's message and of a list of peers, whose names would tell an operator nothing.
     */
    private static final Set<String> ROUTINE = Set.of("TimerMsg", "AdaptMessage", "TICK", "WAKE", "Query");

    /** These too come every second, but their latest tells when a peer was last heard from. */
    private static final Set<String> PERIODIC = Set.of("Announce", "Presence", "WorkerReport", "GatewayReport");

    static Optional<Receipt> of(Object message, @Nullable Role receiver) {
        String kind = message instanceof Enum<?> constant
                ? constant.name()
                : message.getClass().getSimpleName();
        if (ROUTINE.contains(kind)) {
            return Optional.empty();
        }
        String sender = message instanceof Message known ? sender(known, receiver) : "";
        return Optional.of(new Receipt(kind, sender, System.currentTimeMillis()));
    }

    boolean replaces(Receipt earlier) {
        return PERIODIC.contains(kind) && kind.equals(earlier.kind) && sender.equals(earlier.sender);
    }

    /** Typed messages carry no sender, but the protocol allows only one role to send each to a given receiver. */
    private static String sender(Message message, @Nullable Role receiver) {
        return switch (message) {
            case Message.WorkerReport report -> word(report.role());
            case Message.Presence presence -> word(presence.role());
            case Message.Announce _, Message.Assign _ -> word(Role.COORDINATOR);
            case Message.GatewayReport _, Message.Reprieve _, Message.Reserve _, Message.Doubt _, Message.Blame _ ->
                word(Role.GATEWAY);
            case Message.Synthesize _, Message.Proved _ -> word(Role.GPU);
            case Message.Synthesized _ -> word(Role.SYNTH);
            case Message.Progress _, Message.Ended _ -> word(receiver == Role.GPU ? Role.SYNTH : Role.GPU);
            case Message.Release _ -> word(receiver == Role.GPU ? Role.GATEWAY : Role.GPU);
            case Message.Pull _, Message.Chunk _, Message.Gone _ -> word(Role.COURIER);
            case Message.Query _, Message.Control _, Message.Stopped _ -> "operator";
            case Message.Local _ -> word(receiver == Role.GATEWAY ? Role.FINALIZER : Role.GATEWAY);
            case Message.Signal _ -> "self";
        };
    }

    private static String word(Role role) {
        return role.name().toLowerCase(Locale.ROOT);
    }
}
