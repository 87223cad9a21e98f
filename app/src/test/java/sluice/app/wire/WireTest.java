package sluice.app.wire;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.receptionist.ServiceKey;
import org.apache.pekko.serialization.Serialization;
import org.apache.pekko.serialization.SerializationExtension;
import org.apache.pekko.serialization.Serializers;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sluice.actors.protocol.Wire;
import sluice.actors.wire.Manifests;
import sluice.actors.wire.ProtocolRange;
import sluice.actors.wire.ServiceKeys;

/**
 * Holds the messages of every module to the bytes in {@code wire/VERSION.txt}. With {@code SLUICE_WRITE_WIRE=1} in the
 * environment, it first writes the newest version's file.
 */
class WireTest {
    private static final Path FOLDER = Path.of(System.getProperty("sluice.root"), "app/src/test/resources/wire");
    private static final String CONSTANTS = "enum";
    private static final ActorSystem<Void> SYSTEM = ActorSystem.create(Behaviors.empty(), "sluice");
    private static final Serialization SERIALIZATION = SerializationExtension.get(SYSTEM);

    private final SampleMaker maker = new SampleMaker(SYSTEM.deadLetters());

    @AfterAll
    static void stop() {
        SYSTEM.terminate();
    }

    static IntStream versions() {
        return IntStream.rangeClosed(ProtocolRange.CURRENT.oldest(), ProtocolRange.CURRENT.newest());
    }

    @Test
    void everyMessageHasAManifestAndNoKeyHasOurClass() {
        JavaClasses product = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("sluice");

        assertThat(product.stream()
                        .filter(type -> type.isAssignableTo(Wire.class) && !type.isInterface())
                        .filter(type -> !type.isAssignableTo(NoSerializationVerificationNeeded.class))
                        .map(JavaClass::getName))
                .containsExactlyInAnyOrderElementsOf(
                        Manifests.all().values().stream().map(Class::getName).toList());
        noClasses()
                .that()
                .doNotBelongToAnyOf(ServiceKeys.class)
                .should()
                .callMethod(ServiceKey.class, "create", Class.class, String.class)
                .check(product);
    }

    @Test
    void theNewestVersionsSamplesAreWhatIsWritten() throws IOException {
        List<String> lines = written();
        Path file = fileOf(ProtocolRange.CURRENT.newest());
        if (System.getenv("SLUICE_WRITE_WIRE") != null) {
            Files.write(file, lines);
        }

        List<String> golden = Files.readAllLines(file);
        assertThat(namesOnlyIn(lines, golden))
                .as("changed or new: see docs/contributing.md")
                .isEmpty();
        assertThat(namesOnlyIn(golden, lines))
                .as("gone: see docs/contributing.md")
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("versions")
    void theSamplesOfEachVersionThatItSpeaksAreReadWhole(int version) throws Exception {
        int serializer = SERIALIZATION.serializerFor(Wire.class).identifier();
        var _ = written();
        for (String line : Files.readAllLines(fileOf(version))) {
            String[] words = line.split(" ", 2);
            if (words[0].equals(CONSTANTS)) {
                List<String> known = List.of(words[1].split(",", -1));
                assertThat(maker.constants)
                        .as(line)
                        .anyMatch(now -> List.of(now.split(",", -1)).containsAll(known));
                continue;
            }
            byte[] bytes = HexFormat.of().parseHex(words[1]);
            Object message =
                    SERIALIZATION.deserialize(bytes, serializer, words[0]).get();

            requireWhole(message, words[0]);
            assertThat(words[0] + new String(bytes, ISO_8859_1)).doesNotContain("sluice.", "java.");
            if (version == ProtocolRange.CURRENT.newest()) {
                assertThat(SERIALIZATION.serialize(message).get()).as(words[0]).isEqualTo(bytes);
            }
        }
    }

    private List<String> written() {
        List<String> lines = new ArrayList<>();
        new TreeMap<>(Manifests.all()).forEach((name, type) -> {
            Object sample = maker.make(type, name);
            lines.add(Serializers.manifestFor(SERIALIZATION.findSerializerFor(sample), sample) + " "
                    + HexFormat.of().formatHex(SERIALIZATION.serialize(sample).get()));
        });
        maker.constants.forEach(constants -> lines.add(CONSTANTS + " " + constants));
        return lines;
    }

    /** A component that an earlier release does not send is read as null, which its declaration must allow. */
    private static void requireWhole(Object value, String path) throws ReflectiveOperationException {
        assertThat(value).as(path).isNotNull();
        if (value instanceof Map<?, ?> map) {
            requireWhole(map.values(), path);
        } else if (value instanceof Collection<?> items) {
            for (Object item : items) {
                requireWhole(item, path);
            }
        } else if (value instanceof Record) {
            for (RecordComponent part : value.getClass().getRecordComponents()) {
                Method accessor = part.getAccessor();
                accessor.setAccessible(true);
                Object inner = accessor.invoke(value);
                if (inner != null || !part.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    requireWhole(inner, path + "." + part.getName());
                }
            }
        }
    }

    private static List<String> namesOnlyIn(List<String> lines, List<String> others) {
        return lines.stream()
                .filter(line -> !others.contains(line))
                .map(line -> line.replaceFirst(" [0-9a-f]+$", ""))
                .toList();
    }

    private static Path fileOf(int version) {
        return FOLDER.resolve(version + ".txt");
    }
}
