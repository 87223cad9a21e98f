package sluice.telemetry.agent;

import static java.util.Map.entry;

import java.util.Map;
import sluice.actors.protocol.Wire;
import sluice.actors.wire.Manifests;
import sluice.telemetry.jobs.JobQuery;
import sluice.telemetry.report.NodeReport;
import sluice.telemetry.report.Probe;

/** The messages between telemetry agents. */
public final class InquiryManifests implements Manifests {
    @Override
    public Map<String, Class<? extends Wire>> messages() {
        return Map.ofEntries(
                entry("node-report", Inquiry.Reported.class),
                entry("report-now", Inquiry.ReportNow.class),
                entry("fresh-report", NodeReport.class),
                entry("dismiss-job", Inquiry.Dismiss.class),
                entry("recall-messages", Inquiry.Recall.class),
                entry("recalled-messages", Probe.Messages.class),
                entry("search-jobs", Inquiry.Search.class),
                entry("job-page", JobQuery.Page.class),
                entry("find-job", Inquiry.Find.class),
                entry("found-job", Probe.Found.class),
                entry("read-usage", Inquiry.ReadUsage.class),
                entry("usage", Probe.Used.class),
                entry("cancel-job", Inquiry.Cancel.class),
                entry("change-routes", Inquiry.Reroute.class),
                entry("restart-child", Inquiry.Restart.class));
    }
}
