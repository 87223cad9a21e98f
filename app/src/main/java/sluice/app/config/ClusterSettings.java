package sluice.app.config;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sluice.actors.NodeRuntime;
import sluice.cluster.Authority;
import sluice.cluster.Credentials;
import sluice.cluster.MemberSettings;
import sluice.cluster.NodeAddress;
import sluice.cluster.NodeRole;
import sluice.groth16.SluiceException;

/**
 * A node's roles, and how it meets the others.
 *
 * @param bind empty for one machine that nobody can join
 * @param firstDevicePort 0 for any free ports
 * @param cpuProcesses 0 to keep the CPU prover in the node's own process
 * @param witnessBuffers empty for the default of its roles, and 0 for none
 * @param stepAside empty for the default of its listener, and zero for never
 */
public record ClusterSettings(
        Set<NodeRole> roles,
        Optional<NodeAddress> bind,
        Optional<String> advertise,
        List<NodeAddress> join,
        Optional<Path> certificate,
        boolean plaintext,
        Optional<String> name,
        int firstDevicePort,
        int cpuProcesses,
        boolean winningHedge,
        Optional<Long> witnessBuffers,
        int chunkBytes,
        Optional<Duration> stepAside) {
    private static final int SMALLEST_CHUNK = 4 << 10;
    private static final int LAST_PORT = 0xffff;

    static ClusterSettings read(Values values) {
        List<NodeRole> roles = values.list("cluster.roles", NodeRole::parse);
        if (roles.isEmpty()) {
            throw values.invalid("cluster.roles", "it must not be empty");
        }
        long chunk = values.size("cluster.chunk-size");
        if (chunk < SMALLEST_CHUNK || chunk > NodeRuntime.CHUNK_BYTES) {
            throw values.invalid("cluster.chunk-size", "it must be from 4KiB to 1MiB");
        }
        int firstPort =
                values.unless("auto", "cluster.device-ports", values::count).orElse(0);
        if (firstPort > LAST_PORT) {
            throw values.invalid("cluster.device-ports", "it must be a port");
        }
        return new ClusterSettings(
                EnumSet.copyOf(roles),
                values.unless("", "cluster.bind", key -> values.parsed(key, NodeAddress::parse)),
                values.unless("", "cluster.advertise", key -> values.parsed(key, ClusterSettings::host)),
                values.list("cluster.join", NodeAddress::parse),
                values.optionalPath("cluster.certificate"),
                values.flag("cluster.plaintext"),
                values.unless("", "cluster.name", key -> values.parsed(key, text -> Authority.checkName(text.strip()))),
                firstPort,
                values.unless("off", "cluster.cpu-processes", values::count).orElse(0),
                values.flag("cluster.winning-hedge"),
                values.unless(
                        "auto",
                        "cluster.witness-buffers",
                        key -> values.unless("off", key, values::budget).orElse(0L)),
                (int) chunk,
                values.unless(
                        "auto",
                        "cluster.step-aside",
                        key -> values.unless("off", key, values::duration).orElse(Duration.ZERO)));
    }

    public boolean has(NodeRole role) {
        return roles.contains(role);
    }

    /** Checks the settings against each other and reads the certificate. Empty for a machine on its own. */
    public Optional<MemberSettings> member() throws IOException {
        if (bind.isEmpty()) {
            if (!join.isEmpty() || certificate.isPresent() || !roles.equals(EnumSet.allOf(NodeRole.class))) {
                throw new SluiceException("a node of a cluster needs --bind, the address at which the others find it");
            }
            return Optional.empty();
        }
        NodeAddress address = address(bind.get());
        if (!has(NodeRole.COORDINATOR) && join.stream().allMatch(address::equals)) {
            throw new SluiceException("a node without the coordinator role needs --join, with the nodes that have it");
        }
        Optional<Credentials> credentials = credentials(bind.get());
        String unique = name.or(() -> credentials.map(Credentials::name)).orElseGet(address::toString);
        return Optional.of(new MemberSettings(unique, roles, address, bind.get().host(), join, credentials, false));
    }

    private NodeAddress address(NodeAddress listening) {
        if (advertise.isEmpty() && listening.resolve().isAnyLocalAddress()) {
            throw new SluiceException("other nodes cannot reach " + listening.host()
                    + ": bind to one of this machine's addresses, or name one in cluster.advertise");
        }
        return new NodeAddress(advertise.orElse(listening.host()), listening.port());
    }

    private Optional<Credentials> credentials(NodeAddress listening) throws IOException {
        if (certificate.isPresent() && plaintext) {
            throw new SluiceException("--certificate and --plaintext contradict each other");
        }
        if (certificate.isPresent()) {
            return Optional.of(Credentials.read(certificate.get()));
        }
        if (!plaintext && !listening.resolve().isLoopbackAddress()) {
            throw new SluiceException("off loopback a node needs --certificate, with a file from 'sluice cluster init'"
                    + " (or --plaintext, which trusts the whole network)");
        }
        return Optional.empty();
    }

    private static String host(String text) {
        String host = NodeAddress.parse(text).host();
        if (!host.equalsIgnoreCase(text.strip())) {
            throw new SluiceException("it is a host alone, since the port is bind's");
        }
        return host;
    }
}
