package sluice.gpu;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** The warnings that this module logs while it is open. */
public final class Warnings extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Logger logger = (Logger) LoggerFactory.getLogger("sluice.gpu");
    private final Level level = logger.getLevel();
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final List<String> notes = new CopyOnWriteArrayList<>();

    public Warnings() {
        start();
        logger.setLevel(Level.INFO);
        logger.addAppender(this);
    }

    public List<String> lines() {
        return lines;
    }

    /** The line for each circuit that was loaded. */
    List<String> loads() {
        return notes.stream().filter(line -> line.startsWith("Loaded")).toList();
    }

    @Override
    protected void append(ILoggingEvent event) {
        (event.getLevel().isGreaterOrEqual(Level.WARN) ? lines : notes).add(event.getFormattedMessage());
    }

    @Override
    public void close() {
        logger.detachAppender(this);
        logger.setLevel(level);
    }
}
