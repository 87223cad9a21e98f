package sluice.app.config;

import java.util.List;
import picocli.CommandLine.Option;

/** The flags of commands that prove: the usual settings, and the choice of device. */
public class DeviceOptions extends SettingsOptions {
    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description = "auto (the default) says which it chose and why; cpu; cuda, which never falls back.")
    void backend(String name) {
        override("--backend", "gpu.backend", name);
    }

    @Option(names = "--devices", paramLabel = "N,N", description = "The CUDA devices to use (default: all).")
    void devices(String ordinals) {
        override("--devices", "gpu.devices", List.of(ordinals.split(",", -1)));
    }

    @Option(
            names = "--gpu-memory",
            paramLabel = "SIZE",
            description = "The most memory to take on each card, such as 15GiB (default: what is free).")
    void gpuMemory(String size) {
        override("--gpu-memory", "gpu.memory", size);
    }

    @Option(
            names = "--host-memory",
            paramLabel = "SIZE",
            description = "The budget for parameters and witnesses in RAM (default: from the machine).")
    void hostMemory(String size) {
        override("--host-memory", "memory.budget", size);
    }
}
