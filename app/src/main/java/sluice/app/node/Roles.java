package sluice.app.node;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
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
        List<DeviceSpec> devices = cluster.has(NodeRole.GPU) ? chooseDevices() : List.of();
        boolean provesHere = cluster.cpuProcesses() == 0 && devices.stream().anyMatch(DeviceSpec.Cpu.class::isInstance);
        boolean hedges = cluster.has(NodeRole.GATEWAY) && cluster.winningHedge() && !provesHere;
        List<DeviceSpec> apart = provesHere ? List.of() : devices;
        if (cluster.has(NodeRole.GATEWAY)) {
            node.addGateway(settings.service().jobs());
        }
        if (provesHere) {
            node.addDevice(devices.getFirst().id(), devices.getFirst(), ChildProcess::halt);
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

    private List<DeviceSpec> chooseDevices() {
        Devices devices = Devices.choose(settings);
        LOG.info("proving on {}", devices);
        return devices.first() instanceof DeviceSpec.Cpu cpu
                ? Collections.nCopies(Math.max(1, settings.cluster().cpuProcesses()), cpu)
                : devices.all();
    }
}
