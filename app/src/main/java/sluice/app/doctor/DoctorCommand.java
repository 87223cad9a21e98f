package sluice.app.doctor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.Table;
import sluice.app.config.NodeOptions;
import sluice.app.config.Settings;
import sluice.groth16.SluiceException;

@Command(
        name = "doctor",
        description =
                "Checks this machine before it serves: devices, memory, disk, parameters, ports, certificates, peers.")
public final class DoctorCommand extends BaseCommand {
    @Mixin
    private final NodeOptions options = new NodeOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException {
        Settings settings = options.load(progress());
        List<Finding> findings = new ArrayList<>(new HostChecks(settings).run());
        findings.addAll(new NetworkChecks(settings).run());
        var parameters = new ParameterChecks(settings);
        findings.addAll(parameters.run());
        findings.addAll(new ProverChecks(settings, progress()).run(parameters.usable()));
        if (format.json()) {
            format.print(
                    out(),
                    new Report()
                            .put(
                                    "findings",
                                    findings.stream()
                                            .map(DoctorCommand::toReport)
                                            .toList()));
        } else {
            Table.print(
                    out(),
                    findings.stream()
                            .flatMap(finding -> toRows(finding).stream())
                            .toList());
        }
        long failures = findings.stream()
                .filter(finding -> finding.level() == Finding.Level.FAIL)
                .count();
        if (failures > 0) {
            throw new SluiceException(failures + " of " + findings.size() + " checks failed");
        }
    }

    private static Report toReport(Finding finding) {
        return new Report()
                .put("level", finding.level().name().toLowerCase(Locale.ROOT))
                .put("subject", finding.subject())
                .put("detail", finding.detail())
                .put("fix", finding.fix());
    }

    private static List<List<String>> toRows(Finding finding) {
        List<String> row = List.of(finding.level().name(), finding.subject(), finding.detail());
        return finding.fix().isEmpty() ? List.of(row) : List.of(row, List.of("", "", "fix: " + finding.fix()));
    }
}
