package sluice.telemetry.agent;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import sluice.actors.host.Asks;
import sluice.actors.protocol.ControlResult;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.Probe;

/** The {@link Probe} of another process. */
public record RemoteProbe(ActorRef<Inquiry> agent, ActorSystem<?> system) implements Probe {
    private static final Duration READING = Duration.ofSeconds(2);
    static final Duration ORDERING = Duration.ofSeconds(20);

    @Override
    public CompletableFuture<NodeReport> report() {
        return ask(Inquiry.ReportNow::new, READING.plus(StatusPoll.WAIT));
    }

    @Override
    public CompletableFuture<ControlResult> dismiss(String job) {
        return ask(replyTo -> new Inquiry.Dismiss(job, replyTo), ORDERING);
    }

    @Override
    public CompletableFuture<Messages> messages(String path) {
        return ask(replyTo -> new Inquiry.Recall(path, replyTo), READING);
    }

    @Override
    public CompletableFuture<JobQuery.Page> search(JobQuery query) {
        return ask(replyTo -> new Inquiry.Search(query, replyTo), READING);
    }

    @Override
    public CompletableFuture<Found> find(String job) {
        return ask(replyTo -> new Inquiry.Find(job, replyTo), READING);
    }

    @Override
    public CompletableFuture<Used> usage(String first, String last) {
        return ask(replyTo -> new Inquiry.ReadUsage(first, last, replyTo), READING);
    }

    @Override
    public CompletableFuture<ControlResult> cancel(String job) {
        return ask(replyTo -> new Inquiry.Cancel(job, replyTo), ORDERING);
    }

    @Override
    public CompletableFuture<ControlResult> restart(String child) {
        return ask(replyTo -> new Inquiry.Restart(child, replyTo), ORDERING);
    }

    @Override
    public CompletableFuture<ControlResult> route(String changes) {
        return ask(replyTo -> new Inquiry.Reroute(changes, replyTo), ORDERING);
    }

    private <T> CompletableFuture<T> ask(Function<ActorRef<T>, Inquiry> question, Duration patience) {
        return Asks.ask(system, agent, question, patience);
    }
}
