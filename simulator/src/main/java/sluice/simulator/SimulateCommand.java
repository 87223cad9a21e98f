package sluice.simulator;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import sluice.groth16.SluiceException;
import sluice.simulator.world.Bug;

/** {@code sluice simulate}. It exits with 1 if a rule is broken. */
@Command(
        name = "simulate",
        sortOptions = false,
        description = "Runs the real scheduler and credit code on a virtual clock: under faults, or to size a cluster.")
public final class SimulateCommand implements Callable<Integer> {
    private static final int DEFAULT_SEEDS = 100;

    /** @param violation what the scenario breaks under the rule, which should be nothing */
    private record RuleCheck(
            String rule,
            @Nullable String violation,
            @Nullable String violationWithoutIt) {
        boolean held() {
            return violation == null && violationWithoutIt != null;
        }
    }

    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--seeds",
            paramLabel = "N",
            description = "How many faulty clusters to run (default: 100, or 1 with --seed).")
    private @Nullable Integer seeds;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The first seed (default: 1). Alone, it replays that seed.")
    private @Nullable Long seed;

    @Option(names = "--trace", description = "Print every message delivered, on standard error.")
    private boolean trace;

    @Option(names = "--bug", paramLabel = "NAME", description = "Plant a bug, such as early-credit or stale-epoch.")
    private @Nullable String bug;

    @Option(names = "--rules", description = "Run each rule's scenario, with the rule and without.")
    private boolean rules;

    @Option(names = "--cuzk", description = "Compare cuzk's three policies for synthesis permits.")
    private boolean cuzk;

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private FleetOptions fleet = new FleetOptions();

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        boolean capacity = cluster.asked() || fleet.asked();
        boolean chaos = seeds != null || seed != null || bug != null || trace;
        if (Stream.of(chaos, rules, cuzk, capacity).filter(asked -> asked).count() > 1) {
            throw new SluiceException("ask one question: seeds, --rules, --cuzk, or a cluster's capacity");
        }
        if (rules) {
            return checkRules();
        }
        if (cuzk) {
            return comparePolicies();
        }
        return capacity ? measureCapacity() : runSeeds();
    }

    private int runSeeds() throws JsonProcessingException {
        int count = ClusterOptions.within(
                "--seeds", seeds != null ? seeds : seed != null ? 1 : DEFAULT_SEEDS, 1, 100_000_000);
        PrintWriter err = commandLine().getErr();
        Campaign campaign = Campaign.run(Objects.requireNonNullElse(seed, 1L), count, planted(), world -> {
            if (trace) {
                world.traceTo(err::println);
            }
        });
        List<String> lines = new ArrayList<>(List.of(
                "seeds:      %,d".formatted(campaign.seeds()),
                "faults:     %,d %s".formatted(campaign.faults(), campaign.faultsByKind()),
                "jobs:       " + campaign.jobs(),
                "violations: %,d".formatted(campaign.violations())));
        campaign.failures()
                .forEach(failure -> lines.add("  --seed %d: %s".formatted(failure.seed(), failure.violation())));
        print(campaign, lines);
        return campaign.violations() == 0 ? 0 : 1;
    }

    private int checkRules() throws JsonProcessingException {
        List<RuleCheck> checks = Stream.of(Rule.values())
                .map(rule -> new RuleCheck(
                        rule.statement,
                        rule.run(Bug.NONE).orElse(null),
                        rule.run(rule.without).orElse(null)))
                .toList();
        print(
                Map.of("rules", checks),
                checks.stream()
                        .map(check -> "%-42s %s. Without it: %s"
                                .formatted(
                                        check.rule,
                                        check.violation == null ? "holds" : "BROKEN " + check.violation,
                                        Objects.requireNonNullElse(check.violationWithoutIt, "NOTHING BREAKS")))
                        .toList());
        return checks.stream().allMatch(RuleCheck::held) ? 0 : 1;
    }

    private int comparePolicies() throws JsonProcessingException {
        List<CuzkPolicy.Outcome> outcomes =
                Stream.of(CuzkPolicy.values()).map(CuzkPolicy::run).toList();
        print(
                Map.of("policies", outcomes),
                outcomes.stream()
                        .map(outcome ->
                                "%-20s %3d witnesses at once under overload, %.1f s a proof when synthesis just keeps up"
                                        .formatted(
                                                outcome.policy(), outcome.peakWitnesses(), outcome.secondsPerProof()))
                        .toList());
        return 0;
    }

    private int measureCapacity() throws IOException {
        Sizing sizing = fleet.asked() ? fleet.size(cluster) : cluster.size();
        print(sizing, sizing.lines());
        return 0;
    }

    private Bug planted() {
        String name = Objects.requireNonNullElse(bug, "none");
        return Stream.of(Bug.values())
                .filter(known -> Campaign.label(known).equals(name))
                .findFirst()
                .orElseThrow(() -> new SluiceException("there is no bug '%s'; choose from %s"
                        .formatted(
                                name,
                                Stream.of(Bug.values()).map(Campaign::label).toList())));
    }

    private void print(Object report, List<String> lines) throws JsonProcessingException {
        PrintWriter out = commandLine().getOut();
        if (json) {
            out.println(new ObjectMapper()
                    .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                    .writeValueAsString(report));
        } else {
            lines.forEach(out::println);
        }
        out.flush();
    }

    private CommandLine commandLine() {
        return requireNonNull(spec).commandLine();
    }
}
