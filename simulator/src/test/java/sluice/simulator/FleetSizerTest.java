package sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.simulator.Qualification.Box;
import sluice.simulator.Qualification.Card;
import sluice.simulator.Qualification.Figures;
import sluice.simulator.Qualification.Kind;

/** The two samples are real reports of version 1, and are never changed. The other reports here are made up. */
class FleetSizerTest {
    private static final long GIB = 1L << 30;

    /** A card seals 8,640 sectors a day, at 3.6 kJ each. */
    private static final Kind POREP = new Kind(
            "porep", "official", new Figures(true, 10, 1, 20, 14, 12, 10, 10, 0.3, 1, 5 * GIB, 14 * GIB, 3_600.0));

    private static final Kind WINDOW = new Kind(
            "wpost", "official", new Figures(false, 1, 2349, 40, 30, 25, 10, 20, 2, 19, 60 * GIB, 14 * GIB, 7_200.0));

    @TempDir
    Path folder;

    @Test
    void aRealReportsStageTimesPredictItsRate() throws IOException {
        JsonNode porep = new ObjectMapper().readTree(sample()).at("/kinds/2");
        JsonNode answer = simulate(sample(), "--gpus 1 --json").json();

        assertThat(porep.get("kind").asText()).isEqualTo("porep");
        assertThat(answer.get("sectors_per_day").asDouble())
                .isCloseTo(porep.at("/figures/sectors_per_day").asDouble(), withinPercentage(10));
        assertThat(answer.at("/fleet/stretch").asDouble())
                .as("what the fit to the rate had to add")
                .isCloseTo(1, withinPercentage(10));
        assertThat(answer.at("/fleet/kwh_per_day").isNull()).isTrue();
        assertThat(answer.get("assumptions").toString()).contains("is its CPU", "test parameters");
    }

    /** Another caller, with ten requests at once, had a proof from that box every 5.31 s. */
    @Test
    void aCardsReportPredictsWhatItsServiceSustained() throws IOException {
        JsonNode answer = simulate(resource("/qualification-1-h200.json"), "--gpus 1 --json")
                .json();

        assertThat(answer.get("sectors_per_day").asDouble()).isCloseTo(86_400 / 5.31, withinPercentage(10));
        assertThat(answer.at("/fleet/stretch").asDouble()).isCloseTo(1, withinPercentage(10));
        assertThat(answer.at("/fleet/kwh_per_day").asDouble()).isBetween(14.0, 0.7 * 24);
    }

    @Test
    void theSampleIsWrittenAsItWasRead() throws IOException {
        Path file = Files.writeString(folder.resolve("sample.json"), sample());

        assertThat(Qualification.read(file).toJson()).isEqualTo(sample().strip());
    }

    @Test
    void oneCardsRateIsWithinATenthOfItsReports() throws IOException {
        for (int seed = 1; seed <= 3; seed++) {
            checkRate(seed);
        }
    }

    @Test
    @Tag("slow")
    void soItIsForManyMoreReports() throws IOException {
        for (int seed = 4; seed <= 100; seed++) {
            checkRate(seed);
        }
    }

    /** Either stage may be the limit, slots may be short, and up to half of the time may go to what the model lacks. */
    private void checkRate(int seed) throws IOException {
        var random = new SplittableRandom(seed);
        int partitions = List.of(1, 4, 10, 16).get(random.nextInt(4));
        int threads = random.nextInt(1, 33);
        int slots = List.of(1, 2, 6, 20, 40).get(random.nextInt(5));
        double proving = 0.03 * Math.pow(100, random.nextDouble());
        double synthesis = proving * 0.05 * Math.pow(100, random.nextDouble());
        double pace = Math.max(Math.max(proving, synthesis / threads), (proving + synthesis) / slots);
        double sustained = partitions * pace * random.nextDouble(1, 2);
        var figures = new Figures(
                false, partitions, 1, 1, sustained, sustained, 10, sustained, synthesis, proving, GIB, null, null);
        var box = new Box("cpu", threads, 64 * GIB, cards(1), false, threads, slots);
        String report = Qualification.of("test", 32 * GIB, box, List.of(new Kind("porep", "test", figures)))
                .toJson();

        assertThat(simulate(report, "--json").json().get("sectors_per_day").asDouble())
                .as("seed %d: %s", seed, report)
                .isCloseTo(86_400 / sustained, withinPercentage(10));
    }

    /** 20 PiB are 655,360 sectors, or 279 partitions: 5,580 s, and 60 s for each of 3 x 48 switches. */
    @Test
    void windowPostAndASpareAreAddedToSealing() throws IOException {
        JsonNode answer = simulate(report(1, POREP, WINDOW), "--sectors-per-day 16000 --pib 20 --json")
                .json();
        JsonNode fleet = answer.get("fleet");
        double share = (5_580 + 144 * 60) / (3 * 86_400.0);

        assertThat(fleet.get("working_cards").asInt())
                .as("two would do for sealing alone")
                .isEqualTo(3);
        assertThat(fleet.get("boxes").asInt()).isEqualTo(4);
        assertThat(fleet.get("host_bytes").asLong()).isEqualTo(4 * 60 * GIB);
        assertThat(fleet.at("/post/partitions_per_day").asInt()).isEqualTo(279);
        assertThat(fleet.at("/post/deadline_seconds").asDouble()).isEqualTo(40 + 25 + 20);
        assertThat(fleet.at("/post/share").asDouble()).isCloseTo(share, within(0.001));
        assertThat(fleet.get("sectors_per_day").asDouble()).isCloseTo(3 * 8_640 * (1 - share), withinPercentage(2));
        assertThat(fleet.get("kwh_per_day").asDouble()).isEqualTo(16.558);
    }

    @Tag("slow")
    @Test
    void aBoxOfSeveralCardsSharesItsRateAmongThemAndIsSpareAsAWhole() throws IOException {
        assertThat(simulate(report(2, POREP), "--sectors-per-day 12000").out())
                .contains("3 working and 2 spare of card, in 3 boxes", "5.0 GiB a box", "which covers 12,000");
    }

    /** 160 PiB are 47 partitions in a deadline. One card needs 985 s for them, though only half of its day. */
    @Test
    void aDeadlineCanAskForMoreCardsThanTheDayDoes() throws IOException {
        assertThat(simulate(report(1, WINDOW), "--pib 160 --spare 0").out())
                .contains("2 working and 0 spare", "47 take 525 s", "Nothing is sealed");
        assertThat(simulate(report(1, WINDOW), "--pib 160 --gpus 1").out()).contains("985 s, which is TOO LONG");
    }

    @Test
    void refusesAQuestionThatTheReportCannotAnswer() throws IOException {
        String report = report(1, POREP, new Kind("wpost", "missing", null));

        assertThat(simulate(report, "--pib 1").err()).contains("no figures for wpost: it has them for [porep]");
        assertThat(simulate(report, "--kind SNAP").err()).contains("no figures for snap");
        assertThat(simulate(report, "--pib NaN").err()).contains("--pib must be above 0");
        assertThat(simulate(report(1, WINDOW), "--pib 1000000").err()).contains("more than 5,000 GPUs");
        assertThat(Run.simulate("--pib 1").err()).contains("need --report");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version" : 1                 | "version" : 2             | of version 2, and this Sluice reads version 1
            sluice-qualification          | something-else            | is not a whole report
            (?s).{40}$                    | ''                        | is not a whole report
            (?s).+                        | ''                        | is not a whole report
            (?s).+                        | [1]                       | is not a whole report
            "sustained_seconds" : [0-9.]+ | "sustained_seconds" : 0   | at /kinds/0/figures: its times of whole proofs
            "device_seconds" : [0-9.]+    | "device_seconds" : -1     | can be negative
            "device_seconds" : [0-9.]+    | "device_seconds" : "fast" | at /kinds/0/figures/device_seconds
            "cores"                       | "kernels"                 | at /box/cores: it is missing
            "cards" : \\[ ]               | "cards" : null            | at /box/cards
            "cards" : \\[ ]               | "cards" : [null]          | at /box/cards/0
            """)
    void aBadReportIsRefusedInPlainWords(String pattern, String replacement, String complaint) throws IOException {
        Run run = simulate(sample().replaceFirst(pattern, replacement), "--gpus 1");

        assertThat(run.exit()).isOne();
        assertThat(run.err().lines().findFirst().orElseThrow()).contains("SluiceException", complaint);
    }

    @Test
    void aFieldThatALaterReleaseAddsIsSkipped() throws IOException {
        Path file =
                Files.writeString(folder.resolve("later.json"), sample().replace("\"box\"", "\"more\": 1, \"box\""));

        assertThat(Qualification.read(file).sectorBytes()).isEqualTo(2048);
    }

    private Run simulate(String report, String flags) throws IOException {
        return Run.simulate("--report " + Files.writeString(folder.resolve("report.json"), report) + " " + flags);
    }

    private static String report(int cards, Kind... kinds) {
        var box = new Box("cpu", 16, 128 * GIB, cards(cards), false, 16, 20);
        return Qualification.of("test", 32 * GIB, box, List.of(kinds)).toJson();
    }

    private static List<Card> cards(int count) {
        return Collections.nCopies(count, new Card("card", 16 * GIB, 0));
    }

    private static String sample() throws IOException {
        return resource("/qualification-1.json");
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = FleetSizerTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
