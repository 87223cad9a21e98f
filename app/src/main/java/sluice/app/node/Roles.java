package sluice.app.node;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.app.config.ClusterSettings;
import sluice.app.config.Settings;
import sluice.cluster.NodeRole;
import sluice.cluster.child.ChildProcess;

/** Which actors a serving node's roles call for, in its own process. */
record Roles(Settings settings) {
    private static final Logger LOG = LoggerFactory.getLogger(Roles.class);

    /** Returns the devices that are to have processes of their own. */
    List<DeviceSpec> addTo(NodeAssembly node) throws IOException {
        ClusterSettings cluster = settings.cluster();
        Optional<Devices> devices =
                cluster.has(NodeRole.GPU) ? Optional.of(Devices.choose(settings)) : Optional.empty();
        devices.ifPresent(chosen -> LOG.info("proving on {}", chosen));
        List<DeviceSpec> apart = devices.map(chosen -> chosen.apart(cluster)).orElse(List.of());
        boolean provesHere = devices.isPresent() && apart.isEmpty();
        boolean hedges = cluster.has(NodeRole.GATEWAY) && cluster.winningHedge() && !provesHere;
        if (cluster.has(NodeRole.GATEWAY)) {
            node.addGateway(settings.service().jobs());
        }
        if (provesHere) {
            DeviceSpec cpu = devices.get().first();
            node.addDevice(cpu.id(), cpu, ChildProcess::halt);
        } else if (hedges) {
            node.addHedge();
        }
        if (cluster.has(NodeRole.SYNTH) && apart.isEmpty()) {
            node.addSynthesis();
        } else if (provesHere || hedges) {
            node.addWinningSynthesis();
        }
        return apart;
    }
}
