package sluice.app.node;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sluice.app.config.DeviceSettings;
import sluice.app.config.Settings;
import sluice.gpu.cuda.CudaBackend;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.groth16.SluiceException;

/**
 * The devices that the settings choose on this machine. It prints as that choice and its reason.
 *
 * @param all the CPU alone, or one card or more
 */
public record Devices(List<DeviceSpec> all, String reason) {
    public static Devices choose(Settings settings) {
        return choose(settings.devices(), CudaBackend::devices);
    }

    /** @param cards lists the machine's cards, or throws the reason that none can be used */
    static Devices choose(DeviceSettings settings, Supplier<List<CudaDevice>> cards) {
        if (settings.backend() == DeviceSettings.Choice.CPU) {
            return new Devices(List.of(new DeviceSpec.Cpu(settings.cpuThreads())), "as asked");
        }
        boolean asked = settings.backend() == DeviceSettings.Choice.CUDA;
        List<CudaDevice> present;
        try {
            present = cards.get();
        } catch (SluiceException e) {
            if (asked) {
                throw new SluiceException("the cuda backend cannot be used: " + e.getMessage(), e);
            }
            String why = String.valueOf(e.getMessage());
            return new Devices(List.of(new DeviceSpec.Cpu(settings.cpuThreads(), why)), "since " + why);
        }
        List<CudaDevice> picked = settings.ordinals().isEmpty()
                ? present
                : settings.ordinals().stream()
                        .distinct()
                        .map(ordinal -> find(present, ordinal))
                        .toList();
        return new Devices(
                picked.stream()
                        .<DeviceSpec>map(card -> new DeviceSpec.Card(card, budget(card, settings)))
                        .toList(),
                asked ? "as asked" : "since CUDA is available");
    }

    public DeviceSpec first() {
        return all.getFirst();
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

    private static long budget(CudaDevice card, DeviceSettings settings) {
        if (settings.headroomBytes() == 0) {
            return settings.memoryBytes();
        }
        long rest = card.totalBytes() - settings.headroomBytes();
        if (rest <= 0) {
            throw new SluiceException("sluice.gpu.headroom leaves nothing of CUDA device " + card.ordinal());
        }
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
