package sluice.gateway.cuzk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static sluice.gateway.IdleGateway.eventually;
import static sluice.gateway.cuzk.Calls.HEALTH;
import static sluice.gateway.cuzk.Calls.PROVE;
import static sluice.gateway.cuzk.Calls.SUBMIT;
import static sluice.gateway.cuzk.FrameClient.prefix;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import cuzk.v1.ProofKind;
import cuzk.v1.ProveRequest;
import cuzk.v1.SubmitProofRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.filecoin.vanilla.Bincode;
import sluice.gateway.GatewaySettings;
import sluice.gateway.IdleGateway;
import sluice.gateway.intake.Refusals;

/** Whatever is wrong with a call, it gets a documented code and one line in the log, and the connection goes on. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MalformedInputTest {
    private static final String REFLECTION = "grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
    private static final byte[] WINDOW_KIND = hex("1003");
    private static final byte[] WINNING_KIND = hex("1004");

    private static IdleGateway gateway;

    private GrpcServer server;
    private FrameClient client;
    private Refusals log;

    @BeforeAll
    static void open() throws IOException {
        gateway = IdleGateway.open(GatewaySettings.temporary());
    }

    @AfterAll
    static void close() {
        gateway.close();
    }

    @BeforeEach
    void start() {
        server = GrpcServer.start(ListenerSettings.plain(Calls.ANY_PORT), gateway.service());
        client = new FrameClient((Endpoint.Tcp) server.endpoint());
        log = new Refusals();
    }

    @AfterEach
    void stop() {
        try {
            assertThat(client.call(HEALTH, new byte[0]).join()).isEqualTo("OK");
            assertThat(log.lines()).noneMatch(line -> line.startsWith("stack trace"));
        } finally {
            log.close();
            client.close();
            server.close();
        }
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    private static byte[] repeat(String digits, int times) {
        return hex(digits.repeat(times));
    }

    private void assertRefused(String code, String reason, CompletableFuture<String> status) {
        assertThat(status.join()).startsWith(code).contains(reason);
        assertThat(log.lines()).singleElement().asString().contains("from 127.0.0.1 with " + code);
        log.lines().clear();
    }

    private CompletableFuture<String> gzip(String method, byte[] message) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(message);
        }
        return client.open(method, "grpc-encoding", "gzip")
                .send(prefix(true, packed.size()), packed.toByteArray())
                .end();
    }

    @Test
    void aCallWithoutAProofRequestIsRefusedByItsLengthAlone() {
        for (String method : List.of(
                HEALTH,
                "grpc.health.v1.Health/Watch",
                REFLECTION,
                "cuzk.v1.ProvingEngine/AwaitProof",
                "cuzk.v1.ProvingEngine/CancelProof",
                "cuzk.v1.ProvingEngine/GetStatus",
                "cuzk.v1.ProvingEngine/GetMetrics",
                "cuzk.v1.ProvingEngine/PreloadSRS",
                "cuzk.v1.ProvingEngine/EvictSRS")) {
            assertRefused(
                    "RESOURCE_EXHAUSTED",
                    "4096 bytes",
                    client.open(method).send(prefix(false, 4097)).status());
        }
    }

    @Test
    void eachKindOfProofHasItsOwnLimit() {
        byte[] rest = new byte[2000];
        var winning = client.open(SUBMIT).send(prefix(false, 2 << 20), WINNING_KIND, rest);
        assertRefused("RESOURCE_EXHAUSTED", "WinningPoSt", winning.status());
        var snap = client.open(PROVE).send(prefix(false, 33 << 20), hex("0a7f1002"), rest);
        assertRefused("RESOURCE_EXHAUSTED", "SnapDeals", snap.status());
        assertRefused(
                "RESOURCE_EXHAUSTED",
                "268435456",
                client.open(PROVE).send(prefix(false, -1)).status());

        byte[] window = Calls.zeros(ProofKind.WINDOW_POST_PARTITION, 2 << 20).toByteArray();
        assertRefused("RESOURCE_EXHAUSTED", "WinningPoSt", client.call(SUBMIT, Bytes.concat(window, WINNING_KIND)));
    }

    @Test
    void fieldsAreCountedBeforeTheyAreParsed() {
        byte[] entries = Bytes.concat(WINDOW_KIND, repeat("5a0100", Bincode.MOST_ENTRIES + 1));
        assertRefused("RESOURCE_EXHAUSTED", "at most 16384 vanilla_proofs", client.call(SUBMIT, entries));
        assertRefused("RESOURCE_EXHAUSTED", "besides", client.call(PROVE, repeat("0a035a0100", 100_000)));
        byte[] oneEntry = Calls.zeros(ProofKind.WINDOW_POST_PARTITION, 5 << 20).toByteArray();
        assertRefused("RESOURCE_EXHAUSTED", "one of vanilla_proofs", client.call(SUBMIT, oneEntry));
        // An unknown field, a known one over and over, and the PoRep document over and over.
        for (String field : List.of("7801", "1003", "5200")) {
            assertRefused("RESOURCE_EXHAUSTED", "besides", client.call(SUBMIT, repeat(field, 100_000)));
        }
        assertRefused("RESOURCE_EXHAUSTED", "besides", client.call(PROVE, repeat("7801", 100_000)));
        assertRefused("INVALID_ARGUMENT", "group", client.call(SUBMIT, repeat("7b", 100_000)));
    }

    @Test
    void whatProtobufWouldMergeOrSkipIsReadTheSame() throws IOException {
        SubmitProofRequest real = Calls.fixture("wdpost-1", "wpost-2k");
        var later = SubmitProofRequest.newBuilder()
                .setRequestId("other")
                .setVanillaProof(ByteString.copyFromUtf8("unused"))
                .addAllVanillaProofs(Collections.nCopies(5000, real.getVanillaProofs(0)))
                .build();
        ByteString merged =
                Calls.prove(real).toByteString().concat(Calls.prove(later).toByteString());
        assertThat(SubmitParser.prove(merged)).isEqualTo(ProveRequest.parseFrom(merged));

        ByteString newer = real.toByteString().concat(ByteString.copyFrom(hex("7801")));
        assertThat(SubmitParser.submit(newer)).isEqualTo(SubmitProofRequest.parseFrom(newer));
    }

    @Test
    void compressionBuysNoRoom() throws IOException {
        assertRefused("RESOURCE_EXHAUSTED", "4096 bytes", gzip(HEALTH, new byte[1 << 20]));
        byte[] winning = Calls.zeros(ProofKind.WINNING_POST, 8 << 20).toByteArray();
        assertRefused("RESOURCE_EXHAUSTED", "WinningPoSt", gzip(SUBMIT, winning));

        assertRefused(
                "INVALID_ARGUMENT",
                "not gzip",
                client.open(SUBMIT).send(prefix(true, 1)).status());
        var notGzip = client.open(SUBMIT, "grpc-encoding", "gzip").send(prefix(true, 2), WINDOW_KIND);
        assertRefused("INVALID_ARGUMENT", "GZIP", notGzip.end());
        assertRefused(
                "UNIMPLEMENTED",
                "",
                client.open(SUBMIT, "grpc-encoding", "zstd").status());
    }

    @Test
    void aMessageThatIsForeignCutShortMissingOrOneTooManyIsInvalid() {
        byte[] empty = prefix(false, 0);
        for (String method : List.of(PROVE, HEALTH, REFLECTION)) {
            assertRefused("INVALID_ARGUMENT", "cannot be parsed", client.call(method, hex("ffffff")));
        }
        assertRefused("INVALID_ARGUMENT", "cannot be parsed", client.call(SUBMIT, hex("5a7f00")));
        assertRefused("INVALID_ARGUMENT", "proof_kind", client.call(SUBMIT, new byte[0]));
        assertRefused(
                "INVALID_ARGUMENT",
                "whole",
                client.open(SUBMIT).send(prefix(false, 9), WINDOW_KIND).end());
        assertRefused("INVALID_ARGUMENT", "whole", client.open(HEALTH).end());
        assertRefused(
                "INVALID_ARGUMENT",
                "at most 1 message",
                client.open(HEALTH).send(empty, empty).status());
        assertRefused(
                "INVALID_ARGUMENT",
                "at most 100",
                client.open(REFLECTION).send(new byte[5 * 101]).status());
        assertRefused("UNIMPLEMENTED", "", client.call("cuzk.v1.ProvingEngine/Guess", new byte[0]));
        assertRefused(
                "INTERNAL", "", client.open(HEALTH, "content-type", "text/html").status());
    }

    @Test
    void aFloodOfItDoesNotFloodTheLog() {
        var calls = IntStream.range(0, 500)
                .mapToObj(_ -> client.call(PROVE, hex("ffffff")))
                .toList();

        assertThat(calls).allMatch(call -> call.join().startsWith("INVALID_ARGUMENT"));
        assertThat(log.lines()).hasSize(10);
    }

    @Test
    void aCallerThatDoesNotSpeakHttp2IsOneLineToo() throws Exception {
        var address = (Endpoint.Tcp) server.endpoint();
        try (var browser = new Socket(address.host(), address.port())) {
            browser.getOutputStream().write("GET / HTTP/1.1\r\nHost: sluice\r\n\r\n".getBytes(UTF_8));
            browser.getInputStream().readAllBytes();
        }
        eventually(() -> !log.lines().isEmpty());
        assertThat(log.lines()).singleElement().asString().contains("HTTP/1");
    }
}
