package sluice.app.doctor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Table;
import sluice.app.config.NodeOptions;
import sluice.app.config.Settings;
import sluice.app.node.Preflight;
import sluice.groth16.SluiceException;
import sluice.params.ParameterStore;

@Command(
        name = "doctor",
        description =
                "Checks this machine before it serves: devices, memory, disk, parameters, ports, certificates, peers, miners, the chain.")
public final class DoctorCommand extends BaseCommand {
    @Mixin
    private final NodeOptions options = new NodeOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException {
        Settings settings = options.load(progress());
        ParameterStore store = settings.params().newStore();
        List<Finding> findings = new ArrayList<>(preflight(settings, store));
        findings.addAll(new HostChecks(settings).run());
        findings.addAll(new NetworkChecks(settings).run());
        findings.addAll(new LotusChecks(settings, store).run());
        findings.addAll(new ChainChecks(settings, store).run());
        findings.addAll(new ParameterChecks(settings, store).run());
        findings.addAll(new ProverChecks(settings, store, progress()).run());
        if (format.json()) {
            List<Report> entries =
                    findings.stream().map(DoctorCommand::toReport).toList();
            format.print(out(), new Report().put("findings", entries));
        } else {
            Table.print(out(), findings.stream().flatMap(DoctorCommand::toRows).toList());
        }
        long failures = findings.stream()
                .filter(finding -> finding.level() == Finding.Level.FAIL)
                .count();
        if (failures > 0) {
            throw new SluiceException(failures + " of " + findings.size() + " checks failed");
        }
    }

    /** What {@code serve} itself would say at its start. */
    private static List<Finding> preflight(Settings settings, ParameterStore store) {
        try {
            List<String> warnings = Preflight.check(settings, store);
            return warnings.isEmpty()
                    ? List.of(Finding.ok("settings", "serve would accept them"))
                    : warnings.stream()
                            .map(warning -> Finding.warn("settings", warning, ""))
                            .toList();
        } catch (SluiceException e) {
            return List.of(Finding.fail("settings", e, "correct these, since serve would refuse to start"));
        }
    }

    private static Report toReport(Finding finding) {
        return new Report()
                .put("level", finding.level().name().toLowerCase(Locale.ROOT))
                .put("subject", finding.subject())
                .put("detail", finding.detail())
                .put("fix", finding.fix());
    }

    private static Stream<List<String>> toRows(Finding finding) {
        List<String> row = List.of(finding.level().name(), finding.subject(), finding.detail());
        return finding.fix().isEmpty() ? Stream.of(row) : Stream.of(row, List.of("", "", "fix: " + finding.fix()));
    }
}
