package sluice.telemetry.agent;

import java.util.Set;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.ActorRef;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Wire;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.Probe;

/** What telemetry agents say to each other. */
sealed interface Inquiry extends Wire {
    record Reported(NodeReport report, ActorRef<Inquiry> from) implements Inquiry {}

    record ReportNow(ActorRef<NodeReport> replyTo) implements Inquiry {}

    record Recall(String path, ActorRef<Probe.Messages> replyTo) implements Inquiry {}

    record Search(JobQuery query, ActorRef<JobQuery.Page> replyTo) implements Inquiry {}

    record Find(String job, ActorRef<Probe.Found> replyTo) implements Inquiry {}

    record ReadUsage(String first, String last, ActorRef<Probe.Used> replyTo) implements Inquiry {}

    record Cancel(String job, ActorRef<ControlResult> replyTo) implements Inquiry {}

    record Dismiss(String job, ActorRef<ControlResult> replyTo) implements Inquiry {}

    record Reroute(String changes, ActorRef<ControlResult> replyTo) implements Inquiry {}

    record Restart(String child, ActorRef<ControlResult> replyTo) implements Inquiry {}

    /** From an agent to itself: those listed under one of the keys that it reports to. */
    record Audience(String key, Set<ActorRef<Inquiry>> agents) implements Inquiry, NoSerializationVerificationNeeded {}
}
