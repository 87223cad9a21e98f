package sluice.gateway.intake;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** Collects what a {@link RefusalLog} writes, and any warning or error that has a stack trace. */
public final class Refusals extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final List<String> lines = new CopyOnWriteArrayList<>();

    public Refusals() {
        ((Logger) LoggerFactory.getLogger(RefusalLog.class)).setLevel(Level.WARN);
        start();
        root.addAppender(this);
    }

    public List<String> lines() {
        return lines;
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (event.getThrowableProxy() != null) {
            lines.add("stack trace: " + event.getFormattedMessage());
        } else if (event.getLoggerName().equals(RefusalLog.class.getName())) {
            lines.add(event.getFormattedMessage());
        }
    }

    @Override
    public void close() {
        root.detachAppender(this);
    }
}
