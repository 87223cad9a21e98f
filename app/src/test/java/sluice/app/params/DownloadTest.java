package sluice.app.params;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.app.cli.Progress;
import sluice.app.params.Inventory.State;
import sluice.filecoin.CircuitId;
import sluice.filecoin.OfficialFile;
import sluice.params.Digests;
import sluice.params.ParameterFolder;

class DownloadTest {
    private static final Progress QUIET = new Progress(new PrintWriter(Writer.nullWriter()));

    @TempDir
    Path folder;

    @TempDir
    Path cache;

    private final byte[] content = new byte[1_000_000];
    private final List<Integer> offsetsAsked = new CopyOnWriteArrayList<>();
    private volatile int bytesPerAnswer = Integer.MAX_VALUE;
    private volatile boolean honoursRanges = true;
    private OfficialFile file;
    private HttpServer gateway;

    @BeforeEach
    void startGateway() throws IOException {
        new Random(1).nextBytes(content);
        file = new OfficialFile(CircuitId.parse("wpost-2k"), "v28-test.params", "QmTest", Digests.of(content));
        gateway = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        gateway.createContext("/ipfs/QmTest", this::answer);
        gateway.start();
    }

    @AfterEach
    void stopGateway() {
        gateway.stop(0);
    }

    @Test
    void theDigestIsTheFirstQuarterOfBlake2b512() {
        // RFC 7693, appendix A.
        assertThat(Digests.of("abc".getBytes(US_ASCII))).isEqualTo("ba80a53f981c4d0d6a2797b69f12f6e9");
    }

    @Test
    void goesOnAfterEachBrokenConnection() throws IOException {
        bytesPerAnswer = 200_000;
        fetch("/ipfs");
        assertThat(offsetsAsked).containsExactly(0, 200_000, 400_000, 600_000, 800_000);
        assertOnlyTheWholeFile();
    }

    @Test
    void resumesWhatAnEarlierRunLeft() throws IOException {
        Files.write(part(), Arrays.copyOf(content, 123));
        fetch("/ipfs/");
        assertThat(offsetsAsked).containsExactly(123);
        assertOnlyTheWholeFile();
    }

    @Test
    void finishesAPartThatLacksNothing() throws IOException {
        Files.write(part(), content);
        fetch("/ipfs/");
        assertOnlyTheWholeFile();
    }

    @Test
    void startsOverIfTheGatewayIgnoresRanges() throws IOException {
        honoursRanges = false;
        Files.write(part(), Arrays.copyOf(content, 123));
        fetch("/ipfs/");
        assertOnlyTheWholeFile();
    }

    @Test
    void throwsAwayTheWrongBytes() {
        content[5] ^= 1;
        assertThatThrownBy(() -> fetch("/ipfs/")).hasMessageContaining("not " + file.digest());
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void givesUpOnAGatewayThatLacksTheFileAndKeepsWhatItHad() throws IOException {
        Files.write(part(), Arrays.copyOf(content, 123));
        assertThatThrownBy(() -> fetch("/elsewhere/")).hasMessageContaining("HTTP status 404");
        assertThat(folder.resolve(file.name())).doesNotExist();
        assertThat(part()).hasSize(123);
    }

    @Test
    void aCheckIsRememberedUntilTheFileChanges() throws IOException {
        fetch("/ipfs/");
        var inventory = new Inventory(new ParameterFolder(folder), new Digests(cache));
        assertThat(inventory.state(file)).isEqualTo(State.OFFICIAL);

        content[5] ^= 1;
        Files.setLastModifiedTime(Files.write(folder.resolve(file.name()), content), FileTime.fromMillis(1000));
        assertThat(inventory.state(file)).isEqualTo(State.UNCHECKED);
        assertThat(inventory.check(file, false, QUIET)).isEqualTo(State.WRONG);
        assertThat(inventory.state(file)).isEqualTo(State.WRONG);
    }

    private void fetch(String path) throws IOException {
        String url = "http://127.0.0.1:" + gateway.getAddress().getPort() + path;
        new Download(url, new Digests(cache), QUIET).fetch(file, folder);
    }

    private Path part() {
        return folder.resolve(file.name() + ".part");
    }

    private void assertOnlyTheWholeFile() {
        assertThat(folder.resolve(file.name())).hasBinaryContent(content);
        assertThat(part()).doesNotExist();
    }

    private void answer(HttpExchange exchange) throws IOException {
        int asked =
                Integer.parseInt(exchange.getRequestHeaders().getFirst("Range").replaceAll("\\D", ""));
        offsetsAsked.add(asked);
        int offset = honoursRanges ? asked : 0;
        if (offset >= content.length) {
            exchange.sendResponseHeaders(416, -1);
            return;
        }
        exchange.sendResponseHeaders(honoursRanges ? 206 : 200, content.length - offset);
        try (var body = exchange.getResponseBody()) {
            body.write(content, offset, Math.min(bytesPerAnswer, content.length - offset));
            body.flush();
        }
    }
}
