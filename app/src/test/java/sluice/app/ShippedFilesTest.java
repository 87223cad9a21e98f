package sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShippedFilesTest {
    private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
    private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]+))?\\)");

    @TempDir
    Path folder;

    @Test
    void eachProfileCanBeAppendedToThePackagesSettings() throws IOException {
        String packaged = Files.readString(ROOT.resolve("deploy/systemd/sluice.conf"));
        assertThat(filesIn("deploy/profiles")).isNotEmpty().allSatisfy(profile -> {
            Path both = Files.writeString(folder.resolve("sluice.conf"), packaged + Files.readString(profile));
            assertThat(Cli.run("config", "--other-machine", "--config", both)
                            .succeeds()
                            .out())
                    .contains("/var/lib/sluice");
        });
    }

    @Test
    void thePodsSettingsAreValid() {
        Cli config = Cli.run(
                "config",
                "--other-machine",
                "--config",
                ROOT.resolve("deploy/kubernetes/sluice.conf"),
                "--set=cluster.name=gpu-0",
                "--set=cluster.advertise=gpu-0.nodes");
        assertThat(config.succeeds().out()).contains("gateway-0.nodes");
    }

    @Test
    void aRepeatedJoinFlagReplacesAProfilesList() {
        Path profile = ROOT.resolve("deploy/profiles/cluster-synth.conf");
        assertThat(Cli.run("config", "--other-machine", "--config", profile, "--join=box1,box2", "--join=box3")
                        .succeeds()
                        .out())
                .containsPattern("join=\\[\\s*box1,\\s*box2,\\s*box3\\s*]");
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(Files.readString(ROOT.resolve("README.md")))
                .contains(filesIn("docs").stream()
                        .filter(Files::isRegularFile)
                        .map(page -> "](docs/" + page.getFileName() + ")")
                        .filter(link -> link.endsWith(".md)"))
                        .toList());
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<Path> pages = new ArrayList<>(filesIn("docs"));
        pages.removeIf(Files::isDirectory);
        pages.addAll(List.of(ROOT.resolve("README.md"), ROOT.resolve("deploy/bundle.md")));
        for (Path page : pages) {
            Path base = page.startsWith(ROOT.resolve("docs")) ? page.getParent() : ROOT;
            for (MatchResult link :
                    LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : base.resolve(link.group(1));
                assertThat(target).as("%s in %s", link.group(), page).exists();
                if (link.group(2) != null) {
                    assertThat(anchors(target))
                            .as("%s in %s", link.group(), page)
                            .contains(link.group(2));
                }
            }
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(line ->
                        line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
                .toList();
    }

    private static List<Path> filesIn(String name) throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve(name))) {
            return files.toList();
        }
    }
}
