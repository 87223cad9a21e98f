package sluice.gateway.lotus.port;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import sluice.gateway.intake.Intake;
import sluice.gateway.intake.Lane;
import sluice.gateway.intake.Traffic;

/**
 * One request's way through the gateway's {@link Intake}, on the thread that reads it. A caller that is too slow loses its
 * place, which interrupts that thread and so closes the connection.
 */
final class Reception implements AutoCloseable {
    private static final int MAX_STEP_BYTES = 256 << 10;

    private final Intake intake;
    private Lane.Place place;

    /** Until its token has been checked, a call stands where it can crowd out no proof request. */
    Reception(Intake intake) {
        this.intake = intake;
        this.place = enter(Traffic.PUBLIC);
    }

    void moveTo(Traffic traffic) throws InterruptedException {
        arrived();
        place.leave();
        place = enter(traffic);
    }

    /**
     * Reads the rest of a body, taking room for it step by step.
     *
     * @param waived completes when the lane is to be waited for no longer
     */
    ByteSource read(byte[] head, InputStream rest, int maxBytes, CompletableFuture<?> waived)
            throws IOException, InterruptedException {
        List<ByteSource> parts = new ArrayList<>(List.of(ByteSource.wrap(head)));
        long total = head.length;
        while (total <= maxBytes) {
            int step = (int) Math.min(total, MAX_STEP_BYTES);
            try {
                var _ = CompletableFuture.anyOf(place.take(step), waived).get();
            } catch (ExecutionException _) {
                throw new InterruptedException();
            }
            byte[] part = new byte[step];
            int length = rest.readNBytes(part, 0, step);
            place.received(length);
            parts.add(ByteSource.wrap(part).slice(0, length));
            total += length;
            if (length < step && total <= maxBytes) {
                return ByteSource.concat(parts);
            }
        }
        throw tooLarge(maxBytes);
    }

    /** After this the thread is not interrupted. */
    void arrived() throws InterruptedException {
        if (!place.arrived()) {
            throw new InterruptedException();
        }
    }

    static RpcRefusal tooLarge(int maxBytes) {
        return RpcRefusal.badRequest(
                RpcRefusal.INVALID_REQUEST,
                "the request is too large: its method takes " + maxBytes + " bytes at most");
    }

    @Override
    public void close() {
        place.leave();
    }

    private Lane.Place enter(Traffic traffic) {
        Thread reader = Thread.currentThread();
        return intake.lane(traffic)
                .enter(why -> {
                    intake.refusals().write("lotus slow", "Dropped a call to the Lotus worker: " + why);
                    reader.interrupt();
                })
                .orElseThrow(() -> RpcRefusal.withStatus(HttpURLConnection.HTTP_UNAVAILABLE, "too many calls at once"));
    }
}
