package sluice.telemetry.flow;

import org.jspecify.annotations.Nullable;

/** What a device is doing or waiting for, and so what may hold the cluster back. */
public enum Cause {
    PROVING(Flow.Step.PROVING, """
            Proving is the bottleneck: devices are busy %d%% of the time, so more or faster GPUs would raise \
            throughput."""),
    LOADING(Flow.Step.PROVING, """
            Loading parameters is the bottleneck: devices spend %d%% of the time on it, so give each fewer \
            gpu.circuits, or list the busiest in gpu.keep."""),
    SYNTHESIS(Flow.Step.SYNTHESIS, """
            Synthesis is the bottleneck: devices wait for witnesses %d%% of the time, so add synthesis nodes or raise \
            synthesis.threads."""),
    TRANSFER(Flow.Step.SYNTHESIS, """
            The network is the bottleneck: devices wait %d%% of the time for witnesses to arrive, so run synthesis \
            beside them or use faster links."""),
    FINALIZING(Flow.Step.FINALIZING, """
            Finalizing is the bottleneck: devices wait for its credits %d%% of the time, so raise \
            jobs.finalizer-threads or add a gateway."""),
    GATEWAY_CREDITS(Flow.Step.FINALIZING, """
            The gateways' credits are the bottleneck: all are in use while devices stand idle %d%% of the time, so \
            spread the callers over more gateways."""),
    INTAKE(Flow.Step.INTAKE, """
            Checking requests is the bottleneck: devices wait for it %d%% of the time, so raise jobs.check-threads or \
            add a gateway."""),
    PLACEMENT(Flow.Step.INTAKE, """
            Placement is the bottleneck: partitions wait while devices stand idle %d%% of the time, so see that every \
            device has the parameters of the waiting circuits."""),
    DEMAND(null, """
            Nothing holds the cluster back: devices have no work %d%% of the time, so sending more jobs at once would \
            raise throughput."""),
    IDLE(null, "The cluster is idle: no job is waiting."),
    MEASURING(null, "Still measuring: the work began too lately to tell what limits it."),
    STARTING(null, "The cluster is starting: no gateway is ready yet."),
    NO_GATEWAY(Flow.Step.INTAKE, "Intake has stopped: no gateway answers, so start one."),
    NO_DEVICE(Flow.Step.PROVING, "Proving has stopped: no device is in service, so start or resume one."),
    NO_SYNTHESIS(Flow.Step.SYNTHESIS, "Synthesis has stopped: no worker is in service, so start or resume one."),
    NO_COORDINATOR(
            Flow.Step.INTAKE, "Scheduling has stopped: no Coordinator answers, so bring back the coordinator nodes.");

    final Flow.@Nullable Step stage;
    private final String sentence;

    Cause(Flow.@Nullable Step stage, String sentence) {
        this.stage = stage;
        this.sentence = sentence;
    }

    /** @param share of the devices' time */
    String sentence(double share) {
        return sentence.formatted(Math.round(100 * share));
    }
}
