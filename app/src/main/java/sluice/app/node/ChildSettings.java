package sluice.app.node;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sluice.app.config.Settings;
import sluice.cluster.Credentials;
import sluice.cluster.MemberSettings;
import sluice.cluster.NodeAddress;
import sluice.cluster.NodeRole;
import sluice.gpu.GpuSettings;

/**
 * All that a device's process is told. It travels as one line through the pipe from its parent, so the key in it is
 * never in a file, a command line or the environment.
 *
 * @param id that of its device
 * @param settings narrowed to that device and its share of the machine
 * @param credentials as PEM, or empty for plaintext
 */
record ChildSettings(
        String id,
        String name,
        Set<NodeRole> roles,
        NodeAddress address,
        String bindHost,
        List<NodeAddress> join,
        String credentials,
        String settings) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** One for each device, with its share of the host's memory and threads. */
    static List<ChildSettings> forEach(List<DeviceSpec> devices, Settings settings, MemberSettings parent) {
        Set<NodeRole> roles = EnumSet.of(NodeRole.GPU, NodeRole.SYNTH);
        roles.retainAll(parent.roles());
        List<NodeAddress> join = new ArrayList<>(parent.join());
        join.add(parent.address());
        var circuits = FolderCircuits.of(settings, settings.params().newStore());
        List<GpuSettings> shares = HostShares.of(settings, devices, circuits);
        int firstPort = settings.cluster().firstDevicePort();
        List<ChildSettings> children = new ArrayList<>();
        for (DeviceSpec device : devices) {
            int index = children.size();
            String id = id(devices, index);
            children.add(new ChildSettings(
                    id,
                    parent.name() + "/" + id,
                    roles,
                    parent.address().withPort(firstPort == 0 ? 0 : firstPort + index),
                    parent.bindHost(),
                    join,
                    parent.credentials().map(Credentials::toPem).orElse(""),
                    narrow(share(settings, shares.get(index), devices.size()), device)
                            .render()));
        }
        return children;
    }

    static String id(List<DeviceSpec> devices, int index) {
        DeviceSpec device = devices.get(index);
        return device instanceof DeviceSpec.Cpu ? device.id() + index : device.id();
    }

    static ChildSettings parse(String line) throws IOException {
        return JSON.readValue(line, ChildSettings.class);
    }

    String toLine() {
        return JSON.valueToTree(this).toString();
    }

    MemberSettings member() {
        Optional<Credentials> own = Optional.of(credentials)
                .filter(pem -> !pem.isEmpty())
                .map(pem -> Credentials.parse(pem, "the parent's certificate"));
        return new MemberSettings(name, roles, address, bindHost, join, own, false);
    }

    @Override
    public String toString() {
        return name;
    }

    private static Settings share(Settings whole, GpuSettings gpu, int devices) {
        Settings share = whole.with("memory.witnesses", gpu.slotBytes())
                .with("memory.budget", gpu.hostBytes() + gpu.slotBytes())
                .with(
                        "synthesis.threads",
                        Math.ceilDiv(whole.workers().synthesis().threads(), devices))
                .with("gpu.cpu-threads", Math.ceilDiv(whole.devices().cpuThreads(), devices));
        long buffers = whole.cluster().witnessBuffers().orElse(0L);
        return buffers == 0 ? share : share.with("cluster.witness-buffers", buffers / devices);
    }

    private static Settings narrow(Settings share, DeviceSpec device) {
        return switch (device) {
            case DeviceSpec.Cpu _ -> share.with("gpu.backend", "cpu");
            case DeviceSpec.Card card ->
                share.forCard(card.card().ordinal())
                        .with("gpu.backend", "cuda")
                        .with("gpu.devices", List.of(card.card().ordinal()));
            default -> throw new IllegalArgumentException(device + " cannot have a process of its own");
        };
    }
}
