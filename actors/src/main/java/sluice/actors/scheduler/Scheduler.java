package sluice.actors.scheduler;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sluice.actors.model.Epoch;
import sluice.actors.model.Peer;
import sluice.actors.model.Role;
import sluice.actors.model.Timing;
import sluice.actors.model.Want;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.Message.Announce;
import sluice.actors.protocol.Message.Assign;
import sluice.actors.protocol.Message.GatewayReport;
import sluice.actors.protocol.Message.Stopped;
import sluice.actors.protocol.Message.ToCoordinator;
import sluice.actors.protocol.Message.WorkerReport;
import sluice.actors.protocol.Outbox;
import sluice.actors.protocol.Sender;
import sluice.actors.protocol.StateMachine;
import sluice.actors.protocol.Status.CoordinatorStatus;

/**
 * Matches waiting partitions with free credits. It is a deterministic step function: the same events at the same times
 * give the same commands. Its state is soft, and a new scheduler rebuilds it from the next round of reports.
 *
 * <p>It can be wrong, late or one of two without harm, since every node checks an assignment against its own credits.
 */
public final class Scheduler implements StateMachine<ToCoordinator> {
    /** A sealing circuit keeps a contested device for this many of its load times, so loading takes about a tenth. */
    public static final int LOADS_PER_TENURE = 10;

    private final Timing timing;
    private final Sender sender = new Sender();
    private final Fleet fleet = new Fleet();
    private final Demand demand = new Demand();
    private final Placer placer;
    private final Map<String, Client> clients = new LinkedHashMap<>();
    private long assigned;

    public Scheduler(Timing timing, int loadsPerTenure) {
        this.timing = timing;
        this.placer = new Placer(fleet, demand, loadsPerTenure);
    }

    @Override
    public void join(Peer self, Outbox outbox, long now) {
        sender.join(self, outbox);
    }

    @Override
    public void receive(ToCoordinator message, long now) {
        switch (message) {
            case WorkerReport report -> {
                if (inOffice(report.from(), report.epoch())) {
                    fleet.update(report, now);
                }
            }
            case GatewayReport report -> {
                if (inOffice(report.from(), report.epoch())) {
                    update(report, now);
                }
            }
            case Stopped stopped -> fleet.stopped(stopped.process(), now);
        }
        assignAll(now);
    }

    @Override
    public void tick(long now) {
        long oldest = now - timing.silence();
        List.copyOf(clients.values()).stream()
                .filter(client -> client.heardAt < oldest)
                .forEach(this::dismiss);
        fleet.review(oldest);
        demand.tidy();
        for (Client client : clients.values()) {
            client.jobs.values().stream()
                    .flatMap(job -> job.claims.values().stream())
                    .forEach(claim -> {
                        if (claim.unanswered != null) {
                            sender.out().send(client.peer, claim.unanswered);
                        }
                    });
        }
        assignAll(now);
    }

    public CoordinatorStatus status(long now) {
        return new CoordinatorStatus(
                sender.self().name(),
                sender.epoch(),
                List.copyOf(clients.keySet()),
                fleet.present().map(worker -> worker.describe(now)).toList(),
                demand.waiting(),
                demand.waitingByClass(),
                assigned);
    }

    /** Whether a report is newer than the last one under that name: from a later life, or later in the same. */
    static boolean supersedes(Peer from, long sequence, Peer known, long knownSequence) {
        return from.equals(known) ? sequence > knownSequence : from.incarnation() > known.incarnation();
    }

    /** Whether the sender follows this scheduler. If not it is told to, in an epoch above any that has been reported. */
    private boolean inOffice(Peer from, Epoch reported) {
        if (sender.epoch().equals(Epoch.NONE) || reported.after(sender.epoch())) {
            sender.learn(new Epoch(reported.number() + 1, sender.self().incarnation()));
            // Everyone reports again in the new epoch, and gets no work until then.
            List.copyOf(clients.values()).forEach(this::dismiss);
            fleet.review(Long.MAX_VALUE);
        }
        boolean follows = reported.equals(sender.epoch());
        if (!follows) {
            sender.out().send(from, new Announce(sender.epoch()));
        }
        return follows;
    }

    private void update(GatewayReport report, long now) {
        Client client = clients.get(report.from().name());
        if (client != null && !supersedes(report.from(), report.sequence(), client.peer, client.sequence)) {
            return;
        }
        if (client == null || !client.peer.equals(report.from())) {
            if (!report.complete()) {
                return;
            }
            if (client != null) {
                dismiss(client);
            }
            client = new Client(report.from());
            clients.put(client.peer.name(), client);
        }
        client.sequence = report.sequence();
        client.heardAt = now;
        client.credits = report.credits();
        reconcile(client, report.wants(), report.complete());
    }

    private void reconcile(Client client, List<Want> wants, boolean complete) {
        Set<Wanted> unlisted = complete ? new LinkedHashSet<>(client.jobs.values()) : new HashSet<>();
        for (Want want : wants) {
            Wanted known = client.jobs.get(want.job().id());
            if (known != null && !known.spec.equals(want.job())) {
                // It was submitted again, under another key, and the report of its end was lost.
                unlisted.remove(known);
                withdraw(known);
            }
            Wanted job = client.jobs.computeIfAbsent(want.job().id(), _ -> new Wanted(client, want.job()));
            unlisted.remove(job);
            reconcile(job, want);
        }
        unlisted.forEach(this::withdraw);
    }

    private void withdraw(Wanted job) {
        reconcile(job, new Want(job.spec, false, List.of()));
    }

    private void reconcile(Wanted job, Want want) {
        demand.change(job, () -> job.reconcile(want, fleet));
        if (want.parts().isEmpty()) {
            job.client.jobs.remove(job.spec.id());
        }
    }

    private void dismiss(Client client) {
        reconcile(client, List.of(), true);
        clients.remove(client.peer.name());
    }

    /** Serves the lanes in turn, one partition at a time, until none can be served. */
    private void assignAll(long now) {
        List<Demand.Lane> lanes = demand.lanes();
        lanes.removeIf(lane -> !worthTrying(lane));
        while (!lanes.isEmpty()) {
            Demand.Lane lane = Collections.min(lanes, Demand.IN_TURN);
            if (!worthTrying(lane) || !assignOne(lane, now) || lane.jobs.isEmpty()) {
                lanes.remove(lane);
            }
        }
        placer.reset();
    }

    private boolean worthTrying(Demand.Lane lane) {
        Wanted head = lane.jobs.first();
        WorkClass work = head.spec.work();
        return head.client.hasCredit(work)
                && (head.alone
                        || (!fleet.withRoom(Role.GPU, work).isEmpty()
                                && !fleet.withRoom(Role.SYNTH, work).isEmpty()));
    }

    private boolean assignOne(Demand.Lane lane, long now) {
        for (Wanted job : lane.jobs) {
            for (Want.Part part : job.waiting) {
                Placer.Place place = placer.place(job, part, now);
                if (place != null) {
                    demand.served(lane);
                    assign(job, part, place);
                    return true;
                }
                if (job.alone) {
                    break; // Its other partitions would wait for the same pair.
                }
                if (part.avoid().isEmpty()) {
                    return false;
                }
            }
        }
        return false;
    }

    private void assign(Wanted job, Want.Part part, Placer.Place place) {
        demand.change(job, () -> job.waiting.remove(part));
        Claim claim = job.claim(part, place.gpu(), place.synth());
        claim.unanswered = new Assign(
                sender.epoch(), claim.attempt, place.gpu().peer(), place.synth().peer());
        assigned++;
        sender.out().send(job.client.peer, claim.unanswered);
    }
}
