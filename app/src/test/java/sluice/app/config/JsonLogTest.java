package sluice.app.config;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import sluice.actors.model.AttemptId;

class JsonLogTest {
    @Test
    void anEventIsOneLineWithItsJobAndPartition() throws IOException {
        Object[] arguments = {new AttemptId("j1", 7, 2), "a \"quoted\"\nreason"};
        var logger = new LoggerContext().getLogger("sluice.test");
        var event = new LoggingEvent("", logger, Level.WARN, "{} ended: {}", new IOException("disk"), arguments);

        String line = new JsonLog().doLayout(event);

        assertThat(line).hasLineCount(1);
        JsonNode fields = new ObjectMapper().readTree(line);
        assertThat(fields.get("job").asText()).isEqualTo("j1");
        assertThat(fields.get("partition").asInt()).isEqualTo(7);
        assertThat(fields.get("message").asText()).isEqualTo("j1/7#2 ended: a \"quoted\"\nreason");
        assertThat(fields.get("exception").asText()).contains("IOException: disk");
    }
}
