package sluice.app.bench;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.RequestOptions;
import sluice.app.cli.Stopwatch;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.Payload;
import sluice.filecoin.request.ProofRequest;
import sluice.filecoin.vanilla.C1File;

@Command(name = "parse", description = "Times the parsing of a request, and the check of its vanilla proofs.")
final class ParseCommand extends BaseCommand {
    @Mixin
    private final RequestOptions options = new RequestOptions();

    @Option(names = "--count", paramLabel = "N", description = "Timed rounds, after a cold one (default: 5).")
    private int count = 5;

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() {
        if (count < 1) {
            throw misuse("--count must be at least 1");
        }
        ProofRequest request = options.request();
        var report = new Report();
        if (request.payload() instanceof Payload.C1(Payload.Source source)) {
            report.put("parse", time(() -> C1File.read(source::open)));
        }
        format.print(out(), report.put("parse_and_check", time(() -> CheckedRequest.check(request))));
    }

    private Report time(Runnable work) {
        double cold = seconds(work);
        List<Double> warm =
                Stream.generate(() -> seconds(work)).limit(count).sorted().toList();
        return new Report().put("seconds", warm.get(count / 2)).put("cold_seconds", cold);
    }

    private static double seconds(Runnable work) {
        var watch = Stopwatch.start();
        work.run();
        return watch.seconds();
    }
}
