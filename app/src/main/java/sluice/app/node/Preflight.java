package sluice.app.node;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.pekko.ConfigurationException;
import org.apache.pekko.actor.ActorSystem;
import sluice.app.cli.Advice;
import sluice.app.cli.Failures;
import sluice.app.config.ChainOptions;
import sluice.app.config.LotusOptions;
import sluice.app.config.Settings;
import sluice.cluster.MemberSettings;
import sluice.cluster.NodeAddress;
import sluice.cluster.NodeRole;
import sluice.filecoin.CircuitId;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.ListenerSettings;
import sluice.gateway.lotus.LotusSettings;
import sluice.groth16.SluiceException;
import sluice.params.ParameterFolder;
import sluice.params.ParameterStore;

/**
 * The one check of a node's settings against each other and against its machine, which {@code serve}, {@code config}
 * and {@code doctor} all run. It writes nothing, and takes no port, lock or card memory, so it passes while the node
 * that is to be replaced still runs.
 */
public final class Preflight {
    private static final int LAST_PORT = 0xffff;
    private static final String MAILBOX = "pekko.actor.typed.default-mailbox.mailbox-type";

    @FunctionalInterface
    private interface Check {
        void run() throws IOException;
    }

    private final Settings settings;
    private final ParameterStore store;
    private final boolean gateway;
    private final boolean proves;
    private final Set<String> refusals = new LinkedHashSet<>();
    private final List<String> warnings = new ArrayList<>();

    /** The ports that the node would listen on, each with the setting that names it. */
    private final Map<NodeAddress, String> ports = new LinkedHashMap<>();

    private Preflight(Settings settings, ParameterStore store) {
        this.settings = settings;
        this.store = store;
        this.gateway = settings.cluster().has(NodeRole.GATEWAY);
        this.proves = settings.cluster().has(NodeRole.GPU);
    }

    /** Returns the warnings, or throws a {@link SluiceException} with every reason that the node cannot start. */
    public static List<String> check(Settings settings, ParameterStore store) {
        return new Preflight(settings, store).run();
    }

    /** The nearest folder that exists, at or above this one, if this user can write it. */
    public static Path writableAncestor(Path folder) {
        Path existing = folder.toAbsolutePath();
        while (!Files.exists(existing) && !Files.isSymbolicLink(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw new SluiceException(existing + " is not a folder that this user can write");
        }
        return existing;
    }

    private List<String> run() {
        if (gateway) {
            require(this::listener);
            require(this::lotusPort);
            require(() -> ChainOptions.read(settings));
            require(this::dataFolder);
        }
        require(this::dashboard);
        require(this::clusterAndDevices);
        require(this::pekko);
        if (gateway || proves) {
            require(this::parameters);
        }
        advise(
                "cache-dir cannot be used, so every start records its circuits again: ",
                () -> writableAncestor(settings.cacheDir()));
        if (!refusals.isEmpty()) {
            throw new SluiceException(String.join("; also, ", refusals));
        }
        return warnings;
    }

    private void listener() {
        ListenerSettings listener = settings.service().listener();
        listener.check();
        switch (listener.endpoint()) {
            case Endpoint.Tcp(String host, int port) -> {
                var address = new NodeAddress(host, port);
                claim(address, "grpc.listen");
                if (!address.resolve().isLoopbackAddress()
                        && listener.token().isEmpty()
                        && listener.allowedNetworks().isEmpty()) {
                    warnings.add("anyone who reaches %s (%s) can submit work: set grpc.allowed-networks"
                            .formatted(listener.endpoint(), settings.origin("grpc.listen")));
                }
            }
            case Endpoint.Unix(Path path) -> {
                if (!Files.exists(path)) {
                    advise("grpc.listen will work only with a socket from systemd: ", () -> writableAncestor(path));
                }
            }
        }
    }

    private void lotusPort() {
        LotusOptions.read(settings)
                .map(LotusSettings::listen)
                .ifPresent(port -> claim(new NodeAddress(port.getHost(), port.getPort()), "lotus.listen"));
    }

    /** A run as root leaves files there that the service's own user cannot open. */
    private void dataFolder() throws IOException {
        Path folder = writableDataFolder();
        for (String name : List.of("jobs.db", "jobs.lock", "spool")) {
            if (Files.exists(folder.resolve(name)) && !Files.isWritable(folder.resolve(name))) {
                throw new SluiceException("data-dir cannot be used: this user cannot write " + folder.resolve(name));
            }
        }
    }

    private Path writableDataFolder() {
        Path folder = settings.service().jobs().dataDir().orElseThrow();
        try {
            writableAncestor(folder);
            return folder;
        } catch (SluiceException e) {
            throw new SluiceException("data-dir cannot be used: " + e.getMessage(), e);
        }
    }

    private void dashboard() throws IOException {
        Optional<NodeAddress> address = settings.http().address(gateway);
        if (address.isPresent()) {
            if (settings.http().required()) {
                claim(address.get(), "http.listen");
            }
            if (settings.http().makesToken() && Files.notExists(settings.http().tokenFile())) {
                writableDataFolder();
            } else {
                var _ = settings.http().token();
            }
            if (settings.http().readTokenFile().isPresent()) {
                var _ = settings.http().readToken();
            }
        }
    }

    private void clusterAndDevices() throws IOException {
        Optional<MemberSettings> member = settings.cluster().member();
        settings.cluster().bind().ifPresent(address -> claim(address, "cluster.bind"));
        if (!proves) {
            return;
        }
        Devices devices = Devices.choose(settings);
        warnings.addAll(devices.leftOut());
        settings.cardsWithRules().stream()
                .filter(ordinal -> !devices.hasCard(ordinal))
                .forEach(ordinal -> warnings.add(
                        "gpu.per-device names device " + ordinal + ", which is not in use: that entry has no effect"));
        List<DeviceSpec> apart = devices.apart(settings.cluster());
        if (!apart.isEmpty()) {
            MemberSettings parent = member.orElseGet(() -> MemberSettings.closed(
                    NodeProcesses.ALONE, settings.cluster().roles()));
            for (ChildSettings child : ChildSettings.forEach(apart, settings, parent)) {
                claim(new NodeAddress(child.bindHost(), child.address().port()), "cluster.device-ports");
            }
        }
    }

    private void pekko() {
        Config all = ConfigFactory.load(settings.config());
        try {
            var _ = new ActorSystem.Settings(getClass().getClassLoader(), all, "sluice");
            var _ = Class.forName(all.getString(MAILBOX));
        } catch (ConfigException | ConfigurationException | IllegalArgumentException | ClassNotFoundException e) {
            throw new SluiceException("bad setting under pekko: " + e.getMessage(), e);
        }
    }

    /** Only a test key stops the node. Files that are missing or damaged cost their own circuit, and may yet be mended. */
    private void parameters() {
        ParameterFolder folder = store.folder();
        Set<String> allowed = settings.workers().gpu().circuits();
        List<CircuitId> present = proves ? folder.circuits(allowed) : folder.keyedCircuits(allowed);
        present.forEach(store::refuseTestKey);
        if (settings.params().allowTest()) {
            warnings.add("test parameters are allowed: proofs made with them fail on chain");
        }
        if (present.isEmpty()) {
            warnings.add("%s has no parameters, so every job will fail until you run: %s"
                    .formatted(
                            folder.path(),
                            Advice.fetch(
                                    folder,
                                    allowed.stream()
                                            .sorted()
                                            .map(CircuitId::parse)
                                            .toList())));
            return;
        }
        present.forEach(circuit -> advise("", () -> whole(circuit)));
        named("gpu.circuits", allowed, present);
        if (proves) {
            named("gpu.keep", settings.workers().gpu().keep(), present);
            named("gpu.preload", settings.workers().preload(), present);
        }
    }

    /** An official key is known by its digest, which spares the seconds that WindowPoSt's points take. */
    private void whole(CircuitId circuit) {
        if (!settings.params().allowTest() && !store.hasOfficialKey(circuit)) {
            var _ = store.key(circuit);
        }
        if (proves) {
            store.requireWhole(circuit);
        }
    }

    private void named(String setting, Collection<String> circuits, List<CircuitId> present) {
        circuits.stream()
                .sorted()
                .map(CircuitId::parse)
                .filter(circuit -> !present.contains(circuit))
                .forEach(circuit -> warnings.add("%s names %s, whose parameters are missing; run: %s"
                        .formatted(setting, circuit, Advice.fetch(store.folder(), List.of(circuit)))));
    }

    /** Port 0 is any free one. */
    private void claim(NodeAddress address, String setting) {
        if (address.port() > LAST_PORT) {
            throw new SluiceException(setting + " leaves too few ports below " + LAST_PORT);
        }
        new Endpoint.Tcp(address.host(), address.port()).checkListenable();
        ports.forEach((other, owner) -> {
            boolean sameHost = other.resolve().equals(address.resolve())
                    || Stream.of(other, address).anyMatch(one -> one.resolve().isAnyLocalAddress());
            if (address.port() != 0 && address.port() == other.port() && sameHost) {
                throw new SluiceException(owner + " and " + setting + " both take port " + address.port());
            }
        });
        ports.put(address, setting);
    }

    private void require(Check check) {
        attempt(check).ifPresent(refusals::add);
    }

    private void advise(String lead, Check check) {
        attempt(check).ifPresent(problem -> warnings.add(lead + problem));
    }

    private static Optional<String> attempt(Check check) {
        try {
            check.run();
            return Optional.empty();
        } catch (SluiceException | IOException e) {
            return Optional.of(Failures.describe(e));
        }
    }
}
