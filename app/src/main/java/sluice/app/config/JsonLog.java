package sluice.app.config;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.OutputStreamAppender;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.model.AttemptId;

/** A log event as one line of JSON. One that mentions an attempt gets its job and partition as fields. */
public final class JsonLog extends LayoutBase<ILoggingEvent> {
    JsonLog() {}

    /** From now on, this process logs so. */
    public static void install() {
        var logs = (LoggerContext) LoggerFactory.getILoggerFactory();
        var appender = (OutputStreamAppender<ILoggingEvent>)
                logs.getLogger(Logger.ROOT_LOGGER_NAME).getAppender("stderr");
        appender.setLayout(new JsonLog());
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put("time", event.getInstant().toString())
                .put("level", event.getLevel().toString().toLowerCase(Locale.ROOT))
                .put("logger", event.getLoggerName())
                .put("message", event.getFormattedMessage());
        Optional.ofNullable(System.getProperty("sluice.process"))
                .ifPresent(device -> line.put("device", device.replace("/", "")));
        if (event.getKeyValuePairs() != null) {
            event.getKeyValuePairs().forEach(pair -> line.putPOJO(pair.key, pair.value));
        }
        for (Object argument : Objects.requireNonNullElse(event.getArgumentArray(), new Object[0])) {
            if (argument instanceof AttemptId(String job, int partition, int number)) {
                line.put("job", job).put("partition", partition).put("attempt", number);
            }
        }
        if (event.getThrowableProxy() != null) {
            line.put("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
        return line + "\n";
    }
}
