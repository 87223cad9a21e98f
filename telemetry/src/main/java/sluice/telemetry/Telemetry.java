package sluice.telemetry;

import java.util.List;
import java.util.Optional;
import sluice.telemetry.admin.Administration;
import sluice.telemetry.jobs.JobIndex;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.report.Host;

/** What a node offers to those who show it or steer it. Any thread may call it. */
public interface Telemetry {
    ClusterModel model();

    Administration administration();

    Host.Life life();

    /** What only a restart of the process would mend. Read at once, and not from the model, which may be at fault. */
    List<String> faults();

    /** Empty without the gateway role. */
    Optional<JobIndex> jobs();

    /** The gateway's own, in Prometheus's text format. */
    String gatewayMetrics();
}
