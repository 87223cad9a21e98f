package sluice.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("sluice");

    /** Each package under {@code sluice}, and the ones it may use. It may also use whatever those may. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry("groth16", List.of()),
            Map.entry("filecoin", List.of("groth16")),
            Map.entry("actors", List.of("groth16")),
            Map.entry("cluster", List.of("actors")),
            Map.entry("synth", List.of("cluster", "filecoin")),
            Map.entry("gpu", List.of("cluster")),
            Map.entry("gateway", List.of("cluster", "filecoin")),
            Map.entry("telemetry", List.of("gateway")),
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
    void eachLibraryStaysInItsModules() {
        confine("jcuda..", "sluice.gpu..");
        confine("picocli..", "sluice.app..", "sluice.simulator..");
        confine("io.grpc..", "sluice.gateway..", "sluice.app..");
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
