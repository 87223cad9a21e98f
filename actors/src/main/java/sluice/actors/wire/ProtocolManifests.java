package sluice.actors.wire;

import static java.util.Map.entry;

import java.util.Map;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Status;
import sluice.actors.protocol.Wire;

/** The messages that schedule and prove. */
public final class ProtocolManifests implements Manifests {
    @Override
    public Map<String, Class<? extends Wire>> messages() {
        return Map.ofEntries(
                entry("gateway-report", Message.GatewayReport.class),
                entry("worker-report", Message.WorkerReport.class),
                entry("presence", Message.Presence.class),
                entry("announce", Message.Announce.class),
                entry("assign", Message.Assign.class),
                entry("reserve", Message.Reserve.class),
                entry("synthesize", Message.Synthesize.class),
                entry("progress", Message.Progress.class),
                entry("synthesized", Message.Synthesized.class),
                entry("release", Message.Release.class),
                entry("proved", Message.Proved.class),
                entry("ended", Message.Ended.class),
                entry("doubt", Message.Doubt.class),
                entry("blame", Message.Blame.class),
                entry("reprieve", Message.Reprieve.class),
                entry("pull", Message.Pull.class),
                entry("chunk", Message.Chunk.class),
                entry("gone", Message.Gone.class),
                entry("stopped", Message.Stopped.class),
                entry("query", Message.Query.class),
                entry("control", Message.Control.class),
                entry("control-result", ControlResult.class),
                entry("gpu-status", Status.GpuStatus.class),
                entry("synth-status", Status.SynthStatus.class),
                entry("gateway-status", Status.GatewayStatus.class),
                entry("finalizer-status", Status.FinalizerStatus.class),
                entry("coordinator-status", Status.CoordinatorStatus.class),
                entry("transfer-status", Status.TransferStatus.class));
    }
}
