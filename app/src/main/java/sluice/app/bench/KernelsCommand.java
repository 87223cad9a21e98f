package sluice.app.bench;

import java.io.IOException;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.Report;
import sluice.app.cli.ReportOptions;
import sluice.app.config.DeviceOptions;
import sluice.app.node.Devices;
import sluice.gpu.cuda.CudaBackend;
import sluice.gpu.cuda.KernelBench;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.Backend;

@Command(name = "kernels", description = "Times a card's G1 MSM and NTT by size, beside its bare multiplication rates.")
final class KernelsCommand extends BaseCommand {
    private static final int LARGEST = 27;

    @Option(
            names = "--log-sizes",
            split = ",",
            paramLabel = "N",
            description = "Base-2 logarithms of the sizes (default: 18,22,24,27).")
    private List<Integer> logSizes = List.of(18, 22, 24, LARGEST);

    @Mixin
    private final DeviceOptions options = new DeviceOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException {
        if (logSizes.stream().anyMatch(log -> log < 1 || log > LARGEST)) {
            throw misuse("--log-sizes must be from 1 to " + LARGEST);
        }
        Devices devices = Devices.choose(options.load(progress()));
        try (Backend backend = devices.first().open()) {
            if (!(backend instanceof CudaBackend card)) {
                throw new SluiceException("there are no kernels to time on " + devices);
            }
            KernelBench bench = card.kernelBench();
            format.print(
                    out(),
                    new Report()
                            .put("device", card.description())
                            .put("fp_multiplications_per_ns", bench.fpRate() / 1e9)
                            .put("fr_multiplications_per_ns", bench.frRate() / 1e9)
                            .put("ntt_ms", bySize("NTT", bench::nttSeconds))
                            .put("msm_ms", bySize("MSM", bench::msmSeconds)));
        }
    }

    private Report bySize(String what, IntToDoubleFunction seconds) throws IOException {
        Report report = new Report();
        for (int log : logSizes) {
            report.put("2^" + log, progress().during(what + " of 2^" + log, _ -> 1e3 * seconds.applyAsDouble(log)));
        }
        return report;
    }
}
