package sluice.gateway.cuzk;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.slf4j.LoggerFactory;
import sluice.gateway.intake.RefusalLog;

/** Takes over gRPC's own log, which would print a stack trace for each caller that does not speak HTTP/2 properly. */
final class GrpcLog extends Handler {
    /** Held here, since a logger that is collected loses its handlers. */
    private static final Logger GRPC = Logger.getLogger("io.grpc");

    private final RefusalLog refusals = new RefusalLog();

    private GrpcLog() {}

    static synchronized void install() {
        if (GRPC.getUseParentHandlers()) {
            GRPC.setUseParentHandlers(false);
            GRPC.addHandler(new GrpcLog());
        }
    }

    @Override
    public void publish(LogRecord record) {
        String message = new SimpleFormatter().formatMessage(record);
        Throwable cause = record.getThrown();
        if (record.getLevel().equals(Level.SEVERE)) { // A handler threw, which is a bug and no caller's fault.
            LoggerFactory.getLogger(GrpcLog.class).error(message, cause);
        } else {
            refusals.write("transport", "gRPC: " + message + (cause == null ? "" : ": " + cause.getMessage()));
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
