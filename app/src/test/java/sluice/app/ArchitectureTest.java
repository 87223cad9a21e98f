package sluice.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.junit.jupiter.api.Test;
import sluice.actors.host.Asks;

class ArchitectureTest {
    private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("sluice");

    /** Each package under {@code sluice}, and the ones it may use. It may also use whatever those may. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry("groth16", List.of()),
            Map.entry("filecoin", List.of("groth16")),
            Map.entry("params", List.of("filecoin")),
            Map.entry("actors", List.of("groth16")),
            Map.entry("cluster", List.of("actors")),
            Map.entry("synth", List.of("actors", "filecoin")),
            Map.entry("gpu", List.of("actors")),
            Map.entry("gateway", List.of("actors", "params")),
            Map.entry("telemetry", List.of("cluster", "gateway")),
            Map.entry("dashboard", List.of("telemetry")),
            Map.entry("simulator", List.of("actors")),
            Map.entry("app", List.of("synth", "gpu", "gateway", "dashboard", "simulator")));

    @Test
    void eachModuleUsesOnlyThoseBelowIt() {
        LayeredArchitecture modules =
                layeredArchitecture().consideringOnlyDependenciesInLayers().withOptionalLayers(true);
        for (String module : MAY_USE.keySet()) {
            modules = modules.layer(module).definedBy("sluice." + module + "..");
        }
        for (String module : MAY_USE.keySet()) {
            String[] allowed = below(module).distinct().toArray(String[]::new);
            var layer = modules.whereLayer(module);
            modules = allowed.length == 0 ? layer.mayNotAccessAnyLayer() : layer.mayOnlyAccessLayers(allowed);
        }
        modules.ensureAllClassesAreContainedInArchitectureIgnoring("cuzk..").check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("sluice.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(PRODUCT.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    @Test
    void noPomDeclaresAModuleThatItDoesNotUse() throws IOException {
        Pattern declared = Pattern.compile("<dependency>\\s*<groupId>sluice</groupId>\\s*<artifactId>sluice-(\\w+)");
        for (String module : MAY_USE.keySet()) {
            Path folder = ROOT.resolve(Files.exists(ROOT.resolve(module)) ? module : module + "-node");
            var sources = new StringBuilder();
            try (Stream<Path> files = Files.walk(folder.resolve("src"))) {
                for (Path file :
                        files.filter(path -> path.toString().endsWith(".java")).toList()) {
                    sources.append(Files.readString(file));
                }
            }
            assertThat(declared.matcher(Files.readString(folder.resolve("pom.xml")))
                            .results()
                            .map(used -> used.group(1)))
                    .as("the modules that %s declares", module)
                    .allMatch(used -> sources.indexOf("import sluice." + used + ".") >= 0);
        }
    }

    @Test
    void eachLibraryStaysInItsModules() {
        confine("jcuda..", "sluice.gpu..");
        confine("picocli..", "sluice.app..", "sluice.simulator..");
        confine("io.grpc..", "sluice.gateway..", "sluice.app..");
    }

    @Test
    void everyQuestionToAnActorHasADeadlineOfItsOwn() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Asks.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(AskPattern.class)
                .check(PRODUCT);
    }

    @Test
    void theMathematicsKnowsNoActors() {
        noClasses()
                .that()
                .resideInAnyPackage("sluice.groth16..", "sluice.filecoin..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.pekko..")
                .check(PRODUCT);
    }

    private static Stream<String> below(String module) {
        return MAY_USE.get(module).stream().flatMap(used -> Stream.concat(Stream.of(used), below(used)));
    }

    private static void confine(String library, String... homes) {
        noClasses()
                .that()
                .resideOutsideOfPackages(homes)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(PRODUCT);
    }
}
