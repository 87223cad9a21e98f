package sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** One run of the {@code sluice} command, in this JVM. */
public record Cli(int exit, String out, String err) {
    public static final Path VECTORS = Path.of(System.getProperty("sluice.root"), "conformance", "vectors");

    /** Not the seed of the parameters among the vectors. */
    private static final int SEED = 99;

    /** Collections among the arguments are spliced in. */
    public static Cli run(Object... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        String[] words = words(arguments).toArray(String[]::new);
        int exit = Main.commandLine(words)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(words);
        return new Cli(exit, out.toString(), err.toString());
    }

    public static List<String> words(Object... arguments) {
        return Arrays.stream(arguments)
                .flatMap(argument -> argument instanceof Collection<?> many ? many.stream() : Stream.of(argument))
                .map(Object::toString)
                .toList();
    }

    /** The flags of a request that the official crates made. */
    public static List<String> officialRequest(String name) throws IOException {
        Path folder = VECTORS.resolve("requests").resolve(name);
        List<String> flags =
                List.of(Files.readString(folder.resolve("flags")).strip().split(" ", -1));
        return name.startsWith("porep")
                ? words(flags, "--c1", folder.resolve("c1.json"))
                : words(flags, "--vanilla", folder.resolve("vanilla.json"));
    }

    /** A folder with test parameters for the circuit. Runs of the tests share it, so they are made once. */
    public static Path parameters(String circuit) {
        // A node expects every kind of proof at each size that its folder has, so other sizes are kept apart.
        Path folder = Path.of(System.getenv("SLUICE_CACHE_DIR"), circuit.endsWith("-2k") ? "params" : circuit);
        run("params", "generate", "--circuit", circuit, "--dir", folder, "--seed", SEED, "--backend", "cpu")
                .succeeds();
        return folder;
    }

    public Cli succeeds() {
        assertThat(exit).as(err).isZero();
        return this;
    }

    public JsonNode json() throws IOException {
        return new ObjectMapper().readTree(succeeds().out);
    }

    /** With one line that holds all these parts, and nothing on standard output. */
    public void fails(String... parts) {
        assertThat(exit).as(out).isNotZero();
        assertThat(out).isEmpty();
        assertThat(err).hasLineCount(1).startsWith("sluice: ").contains(parts);
    }
}
