package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.app.config.DeviceSettings;
import sluice.app.config.DeviceSettings.Choice;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.groth16.SluiceException;

class DevicesTest {
    private static final long GIB = 1L << 30;
    private static final CudaDevice SMALL = new CudaDevice(0, "small", 16 * GIB, 86);
    private static final CudaDevice LARGE = new CudaDevice(1, "large", 80 * GIB, 90);

    @Test
    void autoSaysWhyItTookTheCpu() {
        Devices devices = Devices.choose(new DeviceSettings(Choice.AUTO, List.of(), 0, 0, 4), () -> {
            throw new SluiceException("there is no driver");
        });
        assertThat(devices).hasToString("the CPU (4 threads), since there is no driver");
        assertThat(devices.first().fallback()).isEqualTo("there is no driver");
    }

    @Test
    void eachCardGetsTheLowerOfItsTwoLimits() {
        assertThat(choose(List.of(), 20 * GIB, 4 * GIB))
                .containsExactly(new DeviceSpec.Card(SMALL, 12 * GIB), new DeviceSpec.Card(LARGE, 20 * GIB));
    }

    @Test
    void takesOnlyTheNamedCards() {
        assertThat(choose(List.of(1), 0, 0)).containsExactly(new DeviceSpec.Card(LARGE, 0));
        assertThatThrownBy(() -> choose(List.of(2), 0, 0))
                .hasMessage("there is no CUDA device 2: this machine has [0, 1]");
    }

    @Test
    void leavesOutWithALineEachTheCardsThatCannotServe() {
        var display = new CudaDevice(2, "display", GIB, 86);
        var old = new CudaDevice(3, "old", 11 * GIB, 61);

        Devices devices = Devices.choose(
                new DeviceSettings(Choice.AUTO, List.of(), 0, 16 * GIB, 4), () -> List.of(SMALL, LARGE, display, old));

        assertThat(devices.all()).containsExactly(new DeviceSpec.Card(LARGE, 64 * GIB));
        assertThat(devices.leftOut())
                .satisfiesExactly(
                        line -> assertThat(line).contains("device 0", "gpu.headroom"),
                        line -> assertThat(line).contains("device 2", "under 2 GiB"),
                        line -> assertThat(line).contains("device 3", "compute capability is 6.1"));
    }

    @Test
    void withOnlyAnOldCardAutoFallsBackAndCudaRefuses() {
        List<CudaDevice> old = List.of(new CudaDevice(0, "old", 11 * GIB, 61));

        assertThat(Devices.choose(new DeviceSettings(Choice.AUTO, List.of(), 0, 0, 4), () -> old)
                        .first()
                        .fallback())
                .contains("compute capability is 6.1");
        assertThatThrownBy(() -> Devices.choose(new DeviceSettings(Choice.CUDA, List.of(), 0, 0, 4), () -> old))
                .hasMessageContaining("compute capability is 6.1");
    }

    @Test
    void settingsThatLeaveNoCardAreRefused() {
        assertThatThrownBy(() -> choose(List.of(), 0, 80 * GIB)).hasMessageContaining("gpu.headroom");
    }

    private static List<DeviceSpec> choose(List<Integer> ordinals, long memory, long headroom) {
        return Devices.choose(
                        new DeviceSettings(Choice.AUTO, ordinals, memory, headroom, 4), () -> List.of(SMALL, LARGE))
                .all();
    }
}
