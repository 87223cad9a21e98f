package sluice.app.node;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sluice.app.config.ClusterSettings;
import sluice.app.config.DeviceSettings;
import sluice.app.config.Settings;
import sluice.gpu.cuda.CudaBackend;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.groth16.SluiceException;

/**
 * The devices that the settings choose on this machine. It prints as that choice and its reason.
 *
 * @param all the CPU alone, or one card or more
 * @param leftOut a line for each card that was chosen and cannot serve, where another can
 */
public record Devices(List<DeviceSpec> all, String reason, List<String> leftOut) {
    /** The driver's share and WinningPoSt would fill a smaller card. */
    private static final long SMALLEST_CARD = 2L << 30;

    public Devices(List<DeviceSpec> all, String reason) {
        this(all, reason, List.of());
    }

    /** It takes no memory on any card. */
    public static Devices choose(Settings settings) {
        return choose(settings.devices(), CudaBackend::devices);
    }

    /** @param cards lists the machine's cards, or throws the reason that none can be used */
    static Devices choose(DeviceSettings settings, Supplier<List<CudaDevice>> cards) {
        if (settings.backend() == DeviceSettings.Choice.CPU) {
            return new Devices(List.of(new DeviceSpec.Cpu(settings.cpuThreads())), "as asked");
        }
        List<CudaDevice> present;
        try {
            present = cards.get();
        } catch (SluiceException e) {
            return withoutCards(settings, String.valueOf(e.getMessage()));
        }
        List<CudaDevice> picked = settings.ordinals().isEmpty()
                ? present
                : settings.ordinals().stream()
                        .distinct()
                        .map(ordinal -> find(present, ordinal))
                        .toList();
        List<DeviceSpec> used = new ArrayList<>();
        List<String> leftOut = new ArrayList<>();
        for (CudaDevice card : picked) {
            var spec = new DeviceSpec.Card(card, budget(card, settings));
            unfit(card)
                    .or(() -> Optional.of("gpu.headroom or gpu.memory leaves nothing of it")
                            .filter(_ -> card.usableBytes(spec.budgetBytes()) == 0))
                    .ifPresentOrElse(why -> leftOut.add(spec + " is left out: " + why), () -> used.add(spec));
        }
        if (!used.isEmpty()) {
            boolean asked = settings.backend() == DeviceSettings.Choice.CUDA;
            return new Devices(used, asked ? "as asked" : "since CUDA is available", leftOut);
        }
        if (picked.stream().anyMatch(card -> unfit(card).isEmpty())) {
            throw new SluiceException(String.join("; ", leftOut)); // The settings are at fault, and not the machine.
        }
        return withoutCards(settings, String.join("; ", leftOut));
    }

    public DeviceSpec first() {
        return all.getFirst();
    }

    /** Those that get processes of their own: every card, and the CPU as often as the settings ask. */
    List<DeviceSpec> apart(ClusterSettings cluster) {
        return first() instanceof DeviceSpec.Cpu cpu ? Collections.nCopies(cluster.cpuProcesses(), cpu) : all;
    }

    boolean hasCard(int ordinal) {
        return all.stream()
                .anyMatch(device ->
                        device instanceof DeviceSpec.Card used && used.card().ordinal() == ordinal);
    }

    @Override
    public String toString() {
        return all.stream().map(DeviceSpec::toString).collect(Collectors.joining(" and ")) + ", " + reason;
    }

    private static Devices withoutCards(DeviceSettings settings, String why) {
        if (settings.backend() == DeviceSettings.Choice.CUDA) {
            throw new SluiceException("the cuda backend cannot be used: " + why);
        }
        return new Devices(List.of(new DeviceSpec.Cpu(settings.cpuThreads(), why)), "since " + why);
    }

    private static Optional<String> unfit(CudaDevice card) {
        return card.totalBytes() < SMALLEST_CARD ? Optional.of("it has under 2 GiB of memory") : card.tooOld();
    }

    /** At least a byte if there is any limit, since 0 means none. */
    private static long budget(CudaDevice card, DeviceSettings settings) {
        if (settings.headroomBytes() == 0) {
            return settings.memoryBytes();
        }
        long rest = Math.max(1, card.totalBytes() - settings.headroomBytes());
        return settings.memoryBytes() == 0 ? rest : Math.min(rest, settings.memoryBytes());
    }

    private static CudaDevice find(List<CudaDevice> present, int ordinal) {
        return present.stream()
                .filter(card -> card.ordinal() == ordinal)
                .findFirst()
                .orElseThrow(() -> new SluiceException("there is no CUDA device %d: this machine has %s"
                        .formatted(
                                ordinal,
                                present.stream().map(CudaDevice::ordinal).toList())));
    }
}
