package sluice.params.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static sluice.params.fetch.FakeGateway.body;
import static sluice.params.fetch.FakeGateway.ranges;
import static sluice.params.fetch.FakeGateway.status;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sluice.filecoin.CircuitId;
import sluice.filecoin.OfficialFile;
import sluice.groth16.SluiceException;
import sluice.params.Digests;
import sluice.params.Inventory;
import sluice.params.Notices;
import sluice.params.ParameterFolder;
import sluice.params.fetch.FakeGateway.Answer;

@Timeout(120)
class DownloadTest {
    private static final int PIECE = 50_000;
    private static final int FETCHED = 300_123;
    private static final byte[] CONTENT = random(1);
    private static final byte[] PAGE = "Please sign in to this network.".getBytes(US_ASCII);
    private static final OfficialFile FILE =
            new OfficialFile(CircuitId.parse("wpost-2k"), "v28-test.params", "QmTest", Digests.of(CONTENT));

    @TempDir
    Path folder;

    @TempDir
    Path cache;

    private final Notices notices = new Notices();
    private Patience patience = new Patience(Patience.USUAL.tries(), Duration.ZERO, Duration.ofMinutes(1));
    private FakeGateway gateway;

    @BeforeEach
    void startGateway() throws IOException {
        gateway = new FakeGateway(CONTENT);
    }

    @AfterEach
    void stopGateway() {
        gateway.close();
    }

    @Test
    void usesSeveralConnectionsAtOnce() throws IOException {
        var together = new CountDownLatch(FileTransfer.CONNECTIONS - 1);
        Answer honest = gateway.usual;
        gateway.script.add(honest);
        gateway.usual = exchange -> {
            together.countDown();
            together.await();
            honest.give(exchange);
        };
        fetchesTheWholeFile();
        assertThat(gateway.requests).hasSize(CONTENT.length / PIECE);
        assertThat(new Inventory(new ParameterFolder(folder), new Digests(cache)).state(FILE))
                .isEqualTo(Inventory.State.OFFICIAL);
    }

    @Test
    void aGatewayThatAllowsOneRangeInThreeIsEnough() throws IOException {
        for (int i = 0; i < 100; i++) {
            gateway.script.addAll(List.of(gateway.usual, status(429), status(503)));
        }
        fetchesTheWholeFile();
    }

    @Test
    void goesOnAfterEachBrokenConnection() throws IOException {
        gateway.usual = ranges(CONTENT, 30_000);
        fetchesTheWholeFile();
    }

    @Test
    void resumesWhatAnEarlierReleaseLeft() throws IOException {
        leavePart();
        fetchesTheWholeFile();
        assertThat(gateway.requests).allMatch(request -> FakeGateway.from(request) >= FETCHED - FileTransfer.OVERLAP);
    }

    @Test
    void finishesAPartThatLacksNothing() throws IOException {
        Files.write(part(), CONTENT);
        fetchesTheWholeFile();
        assertThat(gateway.requests).hasSize(1);
    }

    @Test
    void aGatewayMayIgnoreRanges() throws IOException {
        leavePart();
        gateway.usual = body(200, CONTENT);
        fetchesTheWholeFile();
        assertThat(gateway.requests).hasSize(1);
    }

    @Test
    void bearsWithNinetyNineFailuresAndNotAHundred() throws IOException {
        gateway.script.addAll(Collections.nCopies(100, status(503)));
        assertThatThrownBy(this::fetchesTheWholeFile).hasMessageContaining("HTTP status 503");
        gateway.script.addAll(Collections.nCopies(99, status(502)));
        fetchesTheWholeFile();
    }

    @Test
    void waitsForAsLongAsItIsAsked() throws IOException {
        String past = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).minusDays(1));
        gateway.script.addAll(List.of(status(503, "Retry-After", "1"), status(429, "Retry-After", past)));
        fetchesTheWholeFile();
        assertThat(notices.lines())
                .containsExactly(
                        "fetching wpost-2k .params: HTTP status 503; trying again in 1 s",
                        "fetching wpost-2k .params: HTTP status 429; trying again in 0 s");
    }

    @Test
    void aStalledBodyTimesOut() throws IOException {
        patience = new Patience(100, Duration.ZERO, Duration.ofSeconds(1));
        gateway.script.add(exchange -> {
            ranges(CONTENT, 10_000).give(exchange);
            new CountDownLatch(1).await();
        });
        fetchesTheWholeFile();
    }

    static Stream<Named<Answer>> badAnswers() {
        byte[] other = random(2);
        return Stream.of(
                Named.of("404", status(404)),
                Named.of("416", status(416)),
                Named.of("an empty 200", status(200)),
                Named.of("a web page", body(200, other, "Content-Type", "text/html; charset=utf-8")),
                Named.of("a page without a type", body(200, PAGE)),
                Named.of("another file, whole", body(200, other)),
                Named.of("another file, in ranges", ranges(other, Integer.MAX_VALUE)),
                Named.of("another, longer file", ranges(Arrays.copyOf(other, 1_100_000), Integer.MAX_VALUE)),
                Named.of("a shorter file", ranges(Arrays.copyOf(CONTENT, 1000), Integer.MAX_VALUE)),
                Named.of("another range", body(206, PAGE, "Content-Range", "bytes 7-37/1000000")),
                Named.of("no range", body(206, PAGE)),
                Named.of("a redirect to nowhere", status(302, "Location", "file:///etc/passwd")),
                Named.of("a redirect to itself", status(302, "Location", "/ipfs/QmTest")));
    }

    @ParameterizedTest
    @MethodSource("badAnswers")
    void noAnswerCostsAFetchedByte(Answer bad) throws IOException {
        patience = new Patience(5, Duration.ZERO, patience.silence());
        leavePart();
        Answer honest = gateway.usual;
        gateway.usual = bad;
        assertThatThrownBy(this::fetchesTheWholeFile).isInstanceOf(SluiceException.class);
        assertThat(part()).hasBinaryContent(Arrays.copyOf(CONTENT, FETCHED));
        assertThat(folder.resolve(FILE.name())).doesNotExist();

        gateway.usual = honest;
        fetchesTheWholeFile();
    }

    @ParameterizedTest
    @MethodSource("badAnswers")
    void oneBadAnswerCostsOnlyATry(Answer bad) throws IOException {
        leavePart();
        gateway.script.add(bad);
        fetchesTheWholeFile();
        assertThat(notices.lines()).noneMatch(line -> line.contains("second copy"));
    }

    @Test
    void aTruncatedMirrorLeavesWhatTheNextOneResumes() throws IOException {
        Answer honest = gateway.usual;
        gateway.usual = ranges(Arrays.copyOf(CONTENT, FETCHED), Integer.MAX_VALUE);
        assertThatThrownBy(this::fetchesTheWholeFile).hasMessageContaining("not " + FILE.digest());
        assertThat(part()).hasSize(FETCHED);
        gateway.usual = honest;
        fetchesTheWholeFile();
    }

    @Test
    void aPartThatIsDamagedOrTooLongGivesWayToASecondCopy() throws IOException {
        byte[] damaged = Arrays.copyOf(CONTENT, FETCHED);
        damaged[5] ^= 1;
        for (byte[] left : List.of(damaged, PAGE, Arrays.copyOf(CONTENT, 2_000_000))) {
            Files.write(part(), left);
            fetchesTheWholeFile();
        }
    }

    @Test
    void goesThroughTheProxyWithItsCredentialsWhichNoOtherHostSees() throws IOException {
        try (var proxy = new FakeGateway(CONTENT)) {
            proxy.usual = status(302, "Location", "http://" + gateway.address() + "/ipfs/QmTest");
            fetch("http://gateway.invalid/ipfs", Map.of("http_proxy", "http://me:p%40ss+@" + proxy.address()));
            assertThat(proxy.requests).isNotEmpty().allSatisfy(request -> {
                assertThat(request.getRequestURI()).hasToString("http://gateway.invalid/ipfs/QmTest");
                assertThat(request.getRequestHeaders().getFirst("Proxy-Authorization"))
                        .isEqualTo(basic("me:p@ss+"));
            });
        }
        assertThat(gateway.requests)
                .noneMatch(request -> request.getRequestHeaders().containsKey("Proxy-Authorization"));
        assertThat(folder.resolve(FILE.name())).hasBinaryContent(CONTENT);
    }

    @Test
    void httpsAsksTheProxyForATunnelWithItsCredentials() throws IOException {
        List<String> lines = new CopyOnWriteArrayList<>();
        try (var proxy = new ServerSocket(0, 8, InetAddress.ofLiteral("127.0.0.1"))) {
            Thread.ofVirtual().start(() -> refuseTunnels(proxy, lines));
            var environment = Map.of("HTTPS_PROXY", "me:secret@127.0.0.1:" + proxy.getLocalPort());
            assertThatThrownBy(() -> fetch("https://gateway.invalid/ipfs/", environment))
                    .hasMessageContaining("HTTP status 407")
                    .hasMessageNotContaining("secret");
        }
        assertThat(lines)
                .contains("CONNECT gateway.invalid:443 HTTP/1.1", "Proxy-Authorization: " + basic("me:secret"));
    }

    @Test
    void whatRootFetchesBelongsToTheOwnerOfTheFolderAbove() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"));
        Files.setAttribute(folder, "unix:uid", 4321);
        Files.setAttribute(folder, "unix:mode", 0750);
        folder = folder.resolve("new/params");
        assertThat(Download.prepareFolder(folder)).isTrue();
        fetchesTheWholeFile();
        for (Path made : List.of(folder.getParent(), folder, folder.resolve(FILE.name()))) {
            assertThat(Files.getAttribute(made, "unix:uid")).isEqualTo(4321);
        }
        assertThat(mode(folder.resolve(FILE.name()))).isEqualTo(0640);
    }

    @Test
    void aFolderThatRootMakesInASharedOneIsSharedToo() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"));
        assertThat(Download.prepareFolder(folder.resolve("private"))).isFalse();
        Files.setAttribute(folder, "unix:mode", 01777);
        assertThat(Download.prepareFolder(folder.resolve("shared"))).isTrue();
        assertThat(mode(folder.resolve("shared"))).isEqualTo(01777);
    }

    private void fetchesTheWholeFile() throws IOException {
        fetch("http://" + gateway.address() + "/ipfs/", Map.of());
        assertThat(Files.readAllBytes(folder.resolve(FILE.name()))).isEqualTo(CONTENT);
        assertThat(folder).isDirectoryNotContaining("glob:**.part");
    }

    private void fetch(String url, Map<String, String> environment) throws IOException {
        try (var download = new Download(url, new Digests(cache), notices, environment, patience, PIECE)) {
            download.fetch(FILE, folder);
        }
    }

    private void leavePart() throws IOException {
        Files.write(part(), Arrays.copyOf(CONTENT, FETCHED));
    }

    private Path part() {
        return folder.resolve(FILE.name() + ".part");
    }

    private static void refuseTunnels(ServerSocket proxy, List<String> lines) {
        while (!proxy.isClosed()) {
            try (Socket caller = proxy.accept()) {
                new BufferedReader(new InputStreamReader(caller.getInputStream(), US_ASCII))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .forEach(lines::add);
                caller.getOutputStream().write("HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n".getBytes(US_ASCII));
            } catch (IOException _) {
                // The test has closed it.
            }
        }
    }

    private static int mode(Path path) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:mode") & 07777;
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }

    private static byte[] random(long seed) {
        byte[] bytes = new byte[1_000_000];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }
}
