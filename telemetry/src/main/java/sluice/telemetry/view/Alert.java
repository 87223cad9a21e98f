package sluice.telemetry.view;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import sluice.actors.model.Mode;
import sluice.telemetry.jobs.Job;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Snapshot;

/**
 * Something that an operator should see on every view.
 *
 * @param job the job that it is about, or empty
 * @param node the node that it is about, or empty
 */
public record Alert(boolean critical, String title, String detail, String remedy, String job, String node) {
    private static final long LATE_WINDOW_MILLIS = 600_000;
    private static final long LATE_WINNING_MILLIS = 15_000;
    private static final long UNACCOUNTED_BYTES = 2L << 30;
    private static final Duration CERTIFICATE_NOTICE = Duration.ofDays(30);

    /** PoSt first, and then the other critical ones. */
    public static List<Alert> all(Snapshot cluster) {
        return Stream.of(
                        cluster.digests().stream()
                                .flatMap(jobs -> jobs.failedPosts().stream())
                                .map(Alert::failedPost),
                        cluster.digests().stream()
                                .flatMap(jobs -> jobs.tallies().stream())
                                .filter(Alert::late)
                                .map(Alert::latePost),
                        cluster.nodes().stream().flatMap(node -> ofNode(node, cluster.at()).stream()))
                .flatMap(alerts -> alerts)
                .sorted(Comparator.comparing(alert -> !alert.critical))
                .toList();
    }

    private static Alert failedPost(Workload.FailedPost post) {
        JobRow job = post.job();
        String detail = post.faulty() == 0
                ? job.error()
                : "Faulty sectors: " + String.join(", ", post.sectors())
                        + (post.faulty() > post.sectors().size() ? " and more." : ".");
        return new Alert(
                true, job.kind().title + " failed for miner f0" + job.miner(), detail, job.remedy(), job.id(), "");
    }

    private static boolean late(Workload.Tally tally) {
        return tally.kind().post()
                && tally.oldestMillis() > (tally.kind() == Job.Kind.WPOST ? LATE_WINDOW_MILLIS : LATE_WINNING_MILLIS);
    }

    private static Alert latePost(Workload.Tally tally) {
        return new Alert(
                true,
                tally.kind().title + " is late",
                "One has been unfinished for " + time(tally.oldestMillis()) + ".",
                "See that a device that serves its circuit is in service.",
                "",
                "");
    }

    private static List<Alert> ofNode(NodeState node, long now) {
        String name = node.name();
        List<Alert> alerts = new ArrayList<>();
        if (node.state() == NodeState.State.UNREACHABLE) {
            String detail = "It has been silent for " + time(node.silentMillis()) + ".";
            alerts.add(new Alert(true, name + " is unreachable", detail, "Check its process and network.", "", name));
        } else if (node.state() == NodeState.State.CUT_OFF) {
            String detail = "It reaches no coordinator node, so this page may show only part of the cluster.";
            alerts.add(new Alert(true, name + " is cut off", detail, "Check its network.", "", name));
        }
        if (!node.answering()) {
            return alerts;
        }
        node.stuckActors()
                .map(actor -> new Alert(
                        true,
                        "An actor of " + name + " is stuck",
                        actor.path() + " has not moved for " + time(actor.delayMillis()) + ".",
                        "Take a thread dump of pid " + node.report().memory().pid() + ", and restart the node.",
                        "",
                        name))
                .forEach(alerts::add);
        node.report().parties().devices().stream()
                .filter(device -> device.offer().mode() == Mode.SET_ASIDE)
                .map(device -> new Alert(
                        true,
                        device.name() + " is set aside",
                        device.offer().reason(),
                        "Test the card, and then resume it.",
                        "",
                        name))
                .forEach(alerts::add);
        alerts.addAll(warnings(node, now));
        return alerts;
    }

    private static String time(long millis) {
        return millis < 120_000 ? millis / 1000 + " seconds" : millis / 60_000 + " minutes";
    }

    private static List<Alert> warnings(NodeState node, long now) {
        String name = node.name();
        List<Alert> alerts = new ArrayList<>();
        long resident = node.report().memory().residentBytes();
        if (node.unaccountedBytes() > Math.max(UNACCOUNTED_BYTES, resident / 4)) {
            alerts.add(new Alert(
                    false,
                    name + " holds memory that is not accounted for",
                    "It uses %d GiB and can explain %d.".formatted(resident >> 30, node.accountedBytes() >> 30),
                    "If that grows, drain the node and restart it.",
                    "",
                    name));
        }
        Long expiry = node.report().certificateExpiry();
        if (expiry != null && expiry - now < CERTIFICATE_NOTICE.toMillis()) {
            alerts.add(new Alert(
                    false,
                    "The certificate of " + name + " is running out",
                    "It is valid until " + Instant.ofEpochMilli(expiry) + ".",
                    "Issue another with 'sluice cluster init'.",
                    "",
                    name));
        }
        return alerts;
    }
}
