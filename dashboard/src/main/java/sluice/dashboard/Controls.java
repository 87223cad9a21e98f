package sluice.dashboard;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.AdminClient;
import sluice.actors.model.Peer;
import sluice.actors.protocol.Action;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.telemetry.model.ClusterModel;
import sluice.telemetry.model.JobSearch;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Probe;
import sluice.telemetry.view.ApiJson;

/** Carries out an operator's orders, and logs each with its outcome. */
final class Controls {
    private static final Logger LOG = LoggerFactory.getLogger(Controls.class);
    private static final int LARGEST_BODY = 4096;

    enum Verb {
        CANCEL,
        CORDON,
        DRAIN,
        RESUME,
        PRELOAD,
        EVICT,
        RESTART
    }

    /** @param target a job's id, or the name of a node or a worker */
    record Order(@Nullable String target, @Nullable String circuit) {}

    record Outcome(List<ControlResult> results) {}

    private final ClusterModel model;
    private final JobSearch jobs;
    private final AdminClient admin;

    Controls(ClusterModel model, JobSearch jobs, AdminClient admin) {
        this.model = model;
        this.jobs = jobs;
        this.admin = admin;
    }

    /** It blocks until the order has been carried out, which for a preload may take minutes. */
    Outcome obey(Verb verb, InputStream body, String caller) throws IOException {
        Order order = read(body);
        String target = Objects.requireNonNullElse(order.target(), "").strip();
        String circuit = Objects.requireNonNullElse(order.circuit(), "").strip();
        boolean onCircuit = verb == Verb.PRELOAD || verb == Verb.EVICT;
        if (onCircuit ? circuit.isEmpty() : target.isEmpty()) {
            throw new HttpException(400, ApiJson.word(verb) + " needs a " + (onCircuit ? "circuit" : "target"));
        }
        String what = (ApiJson.word(verb) + " " + (circuit + " " + target).strip()).replaceAll("\\p{Cntrl}", "?");
        LOG.info("{} ordered: {}", caller, what);
        List<ControlResult> results = carryOut(verb, target, circuit);
        if (results.isEmpty()) {
            throw new HttpException(404, "no worker that answers is named '" + target + "', or is on such a node");
        }
        for (ControlResult result : results) {
            String outcome = result.changed() ? "done" : "so already";
            LOG.info("{} at {}: {}", what, result.worker(), result.error().isEmpty() ? outcome : result.error());
        }
        return new Outcome(results);
    }

    private static Order read(InputStream body) throws IOException {
        byte[] bytes = body.readNBytes(LARGEST_BODY + 1);
        if (bytes.length > LARGEST_BODY) {
            throw new HttpException(413, "an order may have at most " + LARGEST_BODY + " bytes");
        }
        try {
            return Objects.requireNonNullElse(ApiJson.MAPPER.readValue(bytes, Order.class), new Order(null, null));
        } catch (JsonProcessingException _) {
            throw new HttpException(400, "the body must be a JSON object with a target, a circuit or both");
        }
    }

    private List<ControlResult> carryOut(Verb verb, String target, String circuit) {
        return switch (verb) {
            case CANCEL -> atNode(jobs.find(target).job().gateway(), probe -> probe.cancel(target));
            case RESTART -> atNode(supervisorOf(target), probe -> probe.restart(target));
            case CORDON -> admin.control(target, Action.CORDON).join();
            case DRAIN -> admin.control(target, Action.DRAIN).join();
            case RESUME -> admin.control(target, Action.RESUME).join();
            case PRELOAD ->
                target.isEmpty() ? admin.preload(circuit).join() : atDevices(target, Action.PRELOAD, circuit);
            case EVICT -> target.isEmpty() ? admin.evict(circuit).join() : atDevices(target, Action.EVICT, circuit);
        };
    }

    private List<ControlResult> atDevices(String target, Action action, String circuit) {
        return model.snapshot().parties().devices().stream()
                .map(GpuStatus::name)
                .filter(device -> Peer.within(device, target))
                .map(device -> admin.control(device, action, circuit))
                .toList()
                .stream()
                .flatMap(results -> results.join().stream())
                .toList();
    }

    private String supervisorOf(String target) {
        return model.snapshot().nodes().stream()
                .filter(node -> node.report().children().stream()
                        .anyMatch(child -> child.name().equals(target)))
                .map(NodeState::name)
                .findFirst()
                .orElseThrow(() -> new HttpException(
                        404, "no node supervises a device process named '" + target + "', such as box1/gpu0"));
    }

    private List<ControlResult> atNode(String name, Function<Probe, CompletableFuture<ControlResult>> order) {
        return model.snapshot().node(name).stream()
                .map(node -> order.apply(node.probe())
                        .exceptionally(_ -> ControlResult.refused(name, name + " did not answer"))
                        .join())
                .toList();
    }
}
