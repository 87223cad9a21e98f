package sluice.app.node;

import sluice.app.cli.Sizes;
import sluice.gpu.cuda.CudaBackend;
import sluice.gpu.cuda.driver.CudaDevice;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.CpuBackend;

/** Something to prove on, not yet opened. It prints as people would name it. */
public interface DeviceSpec {
    /** A short name that is unique on this machine. */
    String id();

    Backend open();

    /** Why it stands in for a card, or empty if it is what the settings ask for. */
    default String fallback() {
        return "";
    }

    record Cpu(int threads, String fallback) implements DeviceSpec {
        public Cpu(int threads) {
            this(threads, "");
        }

        @Override
        public String id() {
            return "cpu";
        }

        @Override
        public Backend open() {
            return new CpuBackend(threads);
        }

        @Override
        public String toString() {
            return "the CPU (" + threads + (threads == 1 ? " thread)" : " threads)");
        }
    }

    /**
     * A CUDA device.
     *
     * @param budgetBytes the most device memory to take, or 0 for all that is free
     */
    record Card(CudaDevice card, long budgetBytes) implements DeviceSpec {
        @Override
        public String id() {
            return "gpu" + card.ordinal();
        }

        @Override
        public CudaBackend open() {
            return CudaBackend.open(card.ordinal(), budgetBytes);
        }

        @Override
        public String toString() {
            return "CUDA device %d (%s, %s)".formatted(card.ordinal(), card.name(), Sizes.format(card.totalBytes()));
        }
    }
}
