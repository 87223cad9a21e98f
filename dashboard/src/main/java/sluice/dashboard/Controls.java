package sluice.dashboard;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import sluice.actors.protocol.ControlResult;
import sluice.telemetry.admin.Administration;
import sluice.telemetry.model.NotFoundException;
import sluice.telemetry.view.ApiJson;

/** The {@link Administration}'s orders, as {@code POST /api/controls/VERB} takes them. */
final class Controls {
    private static final int LARGEST_BODY = 4096;

    /** @param target a job's id, or the name of a node or a worker */
    record Order(
            @Nullable String target,
            @Nullable String circuit,
            @Nullable String routes) {}

    record Outcome(List<ControlResult> results) {}

    private Controls() {}

    /** It blocks until the order has been carried out, which for a preload may take minutes. */
    static Outcome obey(Administration administration, Administration.Verb verb, Order order, String caller) {
        String target = Objects.requireNonNullElse(order.target(), "").strip();
        String argument = Objects.requireNonNullElse(
                        verb == Administration.Verb.ROUTE ? order.routes() : order.circuit(), "")
                .strip();
        List<ControlResult> results;
        try {
            results = administration.order(verb, target, argument, caller).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof NotFoundException unknown ? unknown : e;
        }
        if (results.isEmpty()) {
            throw new NotFoundException("no worker that answers is named '" + target + "', or is on such a node");
        }
        return new Outcome(results);
    }

    static Order read(InputStream body) throws IOException {
        byte[] bytes = body.readNBytes(LARGEST_BODY + 1);
        if (bytes.length > LARGEST_BODY) {
            throw new HttpException(413, "an order may have at most " + LARGEST_BODY + " bytes");
        }
        try {
            return Objects.requireNonNullElse(
                    ApiJson.MAPPER.readValue(bytes, Order.class), new Order(null, null, null));
        } catch (JsonProcessingException _) {
            throw new HttpException(400, "the body must be a JSON object with a target, a circuit or routes");
        }
    }
}
