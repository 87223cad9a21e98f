package sluice.gpu.cuda;

/** A card as the driver lists it. */
public record CudaDevice(int ordinal, String name, long totalBytes) {}
