package sluice.app.node;

import static sluice.app.node.Waiting.PULSE;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Peer;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.app.config.Settings;
import sluice.cluster.NodeRole;
import sluice.filecoin.CircuitId;
import sluice.filecoin.ProofKind;
import sluice.gateway.jobs.Readiness;
import sluice.params.UnusableParametersException;

/** Takes a node from started to ready, and finds out what it can prove then. */
record WarmUp(String name, Settings settings, NodeAssembly node, NodeProcesses processes) {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

    /** How long news of a warm device is given to reach the rest of its node. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    /** Blocks until the node is ready, and returns the line that says so. It throws if that can never be. */
    String await() {
        boolean gateway = settings.cluster().has(NodeRole.GATEWAY);
        boolean gpu = settings.cluster().has(NodeRole.GPU);
        node.ready().join();
        if (gateway) {
            rehearseWinningPost();
        }
        processes.awaitReady();
        if (!gateway && !gpu) {
            return "ready";
        }
        long deadline = System.nanoTime() + SETTLING.toNanos();
        while (true) {
            List<GpuStatus> devices = node.observer().administration().devices().join();
            List<Offer> own = offers(devices, name);
            Optional<List<Readiness>> known = gateway ? node.service().readiness() : Optional.of(ofDevices(own));
            boolean settled = (!gpu || !own.isEmpty())
                    && processes.soundChildren().stream()
                            .noneMatch(child -> offers(devices, child).isEmpty())
                    && known.filter(all -> !gateway || agree(all, offersByName(devices)))
                            .isPresent();
            if (known.isPresent() && (settled || System.nanoTime() - deadline > 0)) {
                return line(known.get());
            }
            LockSupport.parkNanos(PULSE.toNanos());
        }
    }

    /** Circuits that have one obstacle are named together. */
    static String line(List<Readiness> circuits) {
        if (circuits.isEmpty()) {
            return "ready, but can prove nothing: there are no parameters";
        }
        List<Readiness> provable = circuits.stream().filter(Readiness::canProve).toList();
        var line = new StringBuilder(
                provable.isEmpty() ? "ready, but can prove nothing" : "ready to prove " + names(provable));
        circuits.stream()
                .filter(circuit -> !circuit.canProve())
                .collect(Collectors.groupingBy(
                        circuit -> circuit.obstacle().orElseThrow(), LinkedHashMap::new, Collectors.toList()))
                .forEach((why, alike) -> line.append(". Cannot prove %s: %s".formatted(names(alike), why)));
        return line.toString();
    }

    private static String names(List<Readiness> circuits) {
        return circuits.stream().map(one -> one.circuit().toString()).collect(Collectors.joining(", "));
    }

    private void rehearseWinningPost() {
        for (CircuitId circuit : node.parameters().expected()) {
            try {
                if (circuit.kind() == ProofKind.WINNING_POST) {
                    node.service().warmUp(circuit);
                }
            } catch (UnusableParametersException e) {
                LOG.debug("{} is not warmed up, and the ready line says why", circuit, e);
            }
        }
    }

    private static List<Offer> offers(List<GpuStatus> devices, String process) {
        return offersByName(devices).entrySet().stream()
                .filter(offer -> Peer.within(offer.getKey(), process))
                .map(Map.Entry::getValue)
                .toList();
    }

    private static Map<String, Offer> offersByName(List<GpuStatus> devices) {
        return devices.stream()
                .filter(device -> device.offer().mode() != Mode.STARTING)
                .collect(Collectors.toMap(GpuStatus::name, GpuStatus::offer, (_, later) -> later, LinkedHashMap::new));
    }

    private static boolean serves(Offer offer, CircuitId circuit) {
        return offer.mode() == Mode.SERVING && offer.circuits().containsKey(circuit.toString());
    }

    /** A gateway hears of a device a moment after that is warm, and until then may be wrong about it. */
    static boolean agree(List<Readiness> circuits, Map<String, Offer> offers) {
        return circuits.stream()
                .filter(one -> !one.canProve())
                .allMatch(one -> offers.entrySet().stream()
                        .noneMatch(offer -> contradicts(offer.getKey(), offer.getValue(), one)));
    }

    /** It offers the circuit or is about to, or the gateway names it with another reason than its own. */
    private static boolean contradicts(String device, Offer offer, Readiness denied) {
        String circuit = denied.circuit().toString();
        String obstacle = denied.obstacle().orElseThrow();
        return serves(offer, denied.circuit())
                || offer.pending().contains(circuit)
                || (obstacle.contains(device)
                        && !obstacle.contains(offer.refusals().getOrDefault(circuit, "")));
    }

    private List<Readiness> ofDevices(List<Offer> offers) {
        List<CircuitId> expected = node.parameters().expected();
        return CircuitId.all().stream()
                .map(circuit -> new Readiness(circuit, obstacle(circuit, offers)))
                .filter(one -> one.canProve() || expected.contains(one.circuit()))
                .toList();
    }

    private static Optional<String> obstacle(CircuitId circuit, List<Offer> offers) {
        if (offers.stream().anyMatch(offer -> serves(offer, circuit))) {
            return Optional.empty();
        }
        return Optional.of(offers.stream()
                .map(offer -> offer.refusals().get(circuit.toString()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("no device of this node offers it"));
    }
}
