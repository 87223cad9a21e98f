package sluice.app.qualify;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sluice.app.node.DeviceSpec;
import sluice.gpu.cuda.driver.CudaDevice;

/** The calls go through the native linker to functions with the signatures of {@code cuda.h} and {@code nvml.h}. */
@SuppressWarnings("restricted")
class CardMetersTest {
    private static final long GIB = 1L << 30;

    private final TwoCards driver = new TwoCards();

    /** Its arrays are in CUDA's order, which is the reverse of the order on the bus. */
    public static final class TwoCards implements SymbolLookup {
        private static final int NOT_SUPPORTED = 3;
        private static final int NOT_FOUND = 6;
        private static final int INSUFFICIENT_SIZE = 7;
        private static final List<String> BUS = List.of("0000:C1:00.0", "0000:41:00.0");

        final long[] used = {GIB / 2, GIB / 2};
        final long[] millijoules = {5_000_000_000L, 7_000};
        final int[] processes = {0, 0};

        public int cuDeviceGet(MemorySegment device, int ordinal) {
            device.reinterpret(4).set(JAVA_INT, 0, 100 + ordinal);
            return 0;
        }

        public int cuDeviceGetPCIBusId(MemorySegment text, int length, int device) {
            text.reinterpret(length).setString(0, BUS.get(device - 100));
            return 0;
        }

        public int nvmlInit_v2() {
            return 0;
        }

        public int nvmlDeviceGetHandleByPciBusId_v2(MemorySegment text, MemorySegment handle) {
            int card = BUS.indexOf(text.reinterpret(32).getString(0));
            handle.reinterpret(8).set(JAVA_LONG, 0, 1 + card);
            return card < 0 ? NOT_FOUND : 0;
        }

        public int nvmlDeviceGetMemoryInfo(MemorySegment handle, MemorySegment memory) {
            long taken = used[card(handle)];
            memory.reinterpret(24).copyFrom(MemorySegment.ofArray(new long[] {24 * GIB, 24 * GIB - taken, taken}));
            return 0;
        }

        public int nvmlDeviceGetTotalEnergyConsumption(MemorySegment handle, MemorySegment energy) {
            energy.reinterpret(8).set(JAVA_LONG, 0, millijoules[card(handle)]);
            return millijoules[card(handle)] < 0 ? NOT_SUPPORTED : 0;
        }

        public int nvmlDeviceGetComputeRunningProcesses_v3(
                MemorySegment handle, MemorySegment count, MemorySegment list) {
            return count.reinterpret(4).get(JAVA_INT, 0) < processes[card(handle)] ? INSUFFICIENT_SIZE : 0;
        }

        @Override
        public Optional<MemorySegment> find(String name) {
            return Arrays.stream(getClass().getMethods())
                    .filter(method -> method.getName().equals(name))
                    .findFirst()
                    .map(this::export);
        }

        private MemorySegment export(Method method) {
            MemoryLayout[] layouts = Arrays.stream(method.getParameterTypes())
                    .map(type -> type == int.class ? JAVA_INT : ADDRESS)
                    .toArray(MemoryLayout[]::new);
            try {
                return Linker.nativeLinker()
                        .upcallStub(
                                MethodHandles.lookup().unreflect(method).bindTo(this),
                                FunctionDescriptor.of(JAVA_INT, layouts),
                                Arena.global());
            } catch (IllegalAccessException e) {
                throw new LinkageError(method.getName(), e);
            }
        }

        private static int card(MemorySegment handle) {
            return (int) handle.address() - 1;
        }
    }

    @Test
    void energyIsThatOfAllCardsAndMemoryThatOfTheFullest() {
        CardMeters meters = meters(0, 1);
        meters.requireFree();
        double before = meters.joules();

        driver.millijoules[0] += 3_000_000;
        driver.millijoules[1] += 500_000;
        driver.used[0] += 9 * GIB;
        driver.used[1] += 14 * GIB;

        assertThat(meters.joules() - before).isEqualTo(3_500);
        assertThat(meters.takenBytes()).isEqualTo(14 * GIB);
    }

    @Test
    void oneCardWithoutACounterMakesTheEnergyUnknown() {
        driver.millijoules[1] = -1;

        assertThat(meters(0, 1).joules()).isNaN();
        assertThat(meters(0).joules()).isEqualTo(5e6);
    }

    @Test
    void aCardThatAnotherProgramHoldsIsRefusedAndItsNeighbourIsNot() {
        driver.processes[1] = 1;

        meters(0).requireFree();
        assertThatThrownBy(meters(0, 1)::requireFree)
                .hasMessageContainingAll("another program is on CUDA device 1", "--share")
                .hasMessageNotContaining("device 0");
        assertThat(meters(1).joules()).isNaN();
    }

    @Test
    void aProgramThatAContainerHidesShowsByItsMemory() {
        driver.used[0] = 13 * GIB;

        assertThatThrownBy(meters(0)::requireFree).hasMessageContaining("13.0 GiB is in use");
    }

    @Test
    void withoutTheLibraryNothingIsKnown() {
        var meters = new CardMeters(cards(0), ordinal -> Nvml.open(_ -> Optional.empty(), ordinal));

        assertThat(meters.blind()).isTrue();
        assertThat(meters.joules()).isNaN();
        assertThat(meters.takenBytes()).isNull();
    }

    private CardMeters meters(int... ordinals) {
        return new CardMeters(cards(ordinals), ordinal -> Nvml.open(driver, ordinal));
    }

    private static List<DeviceSpec.Card> cards(int... ordinals) {
        return IntStream.of(ordinals)
                .mapToObj(ordinal -> new DeviceSpec.Card(new CudaDevice(ordinal, "card", 24 * GIB, 86), 0))
                .toList();
    }
}
