package sluice.telemetry;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sluice.actors.model.Credits;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.cluster.child.ChildStatus;
import sluice.groth16.prover.Backend;
import sluice.telemetry.jobs.Workload;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.Host;
import sluice.telemetry.report.NodeReport;

/** Makes one node's reports, each later than the last. A test sets the fields that it cares about. */
public final class Reports {
    public static final long GIB = 1L << 30;

    public final List<Status> statuses = new ArrayList<>();
    public Host.Life life = Host.Life.READY;
    public long residentBytes = GIB;
    public Long certificateExpiry;
    public List<ChildStatus> children = List.of();
    public List<String> faults = List.of();
    public GatewayHealth health;
    public Workload jobs;

    private final String name;
    private long sequence;

    public Reports(String name) {
        this.name = name;
    }

    public static Reports gateway(String name, GatewayHealth.Circuit... circuits) {
        var reports = new Reports(name);
        reports.jobs = new Workload(1, 0, 0, List.of(), List.of(), 0);
        reports.health = new GatewayHealth(List.of(circuits), List.of());
        return reports;
    }

    public static Offer offer(Mode mode, String circuit) {
        return new Offer(mode, "", false, Credits.NONE, Map.of(circuit, ""), Map.of(), Set.of(), Set.of(), Map.of());
    }

    public static GpuStatus device(String name, String fallback, Offer offer) {
        return new GpuStatus(
                name,
                "a device",
                fallback,
                offer,
                Credits.NONE,
                0,
                List.of(),
                List.of(),
                new Backend.DeviceMemory(0, 0, 0, 0),
                0,
                0,
                0,
                0,
                List.of());
    }

    public NodeReport at(long now) {
        return new NodeReport(
                name,
                name,
                ++sequence,
                now,
                life,
                new NodeReport.Memory(1, residentBytes, GIB),
                certificateExpiry,
                children,
                List.of(),
                NodeReport.Statuses.of(statuses),
                Set.of(),
                faults,
                jobs,
                health);
    }
}
