package sluice.gpu.cuda.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.DeviceFaultException;
import sluice.groth16.prover.OutOfDeviceMemoryException;

/** What the process needs before it opens a card: the NVIDIA driver, its list of cards, and the compiled kernels. */
public final class Driver {
    private static final String KERNELS_PROPERTY = "sluice.kernels";
    /** CUDA 12.0, as the driver numbers it. Any CUDA 12 driver loads the machine code of any CUDA 12 compiler. */
    private static final int LEAST_VERSION = 12_000;

    private Driver() {}

    /** At least one card, or an exception that says why there is none. */
    public static List<CudaDevice> devices() {
        int[] count = new int[1];
        try {
            if (version() < LEAST_VERSION) {
                throw new SluiceException("the NVIDIA driver is for CUDA %s, and Sluice needs %s (driver 525) or later"
                        .formatted(cudaName(version()), cudaName(LEAST_VERSION)));
            }
            int result = JCudaDriver.cuInit(0);
            if (result != CUresult.CUDA_SUCCESS) {
                throw new SluiceException("the NVIDIA driver did not start: " + CUresult.stringFor(result));
            }
            check(JCudaDriver.cuDeviceGetCount(count), "counting the cards");
        } catch (LinkageError e) {
            throw new SluiceException("no NVIDIA driver is installed (libcuda.so.1 does not load)", e);
        }
        if (count[0] == 0) {
            throw new SluiceException("the NVIDIA driver finds no card");
        }
        return IntStream.range(0, count[0]).mapToObj(Driver::describe).toList();
    }

    static CUdevice handle(int ordinal) {
        CUdevice device = new CUdevice();
        check(JCudaDriver.cuDeviceGet(device, ordinal), "finding card " + ordinal);
        return device;
    }

    public static byte[] kernels() {
        Path file = Path.of(System.getProperty(KERNELS_PROPERTY, "build/native/sluice.fatbin"));
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new SluiceException("cannot read the CUDA kernels " + file + "; native/build makes them", e);
        }
    }

    /** Kernels that do not suit the card or the driver are no fault of the card's. */
    static void load(CUmodule module, byte[] kernels, CUdevice device) {
        int result = JCudaDriver.cuModuleLoadData(module, kernels);
        switch (result) {
            case CUresult.CUDA_ERROR_NO_BINARY_FOR_GPU,
                    CUresult.CUDA_ERROR_INVALID_IMAGE,
                    CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION ->
                throw new SluiceException(("the kernels were not built for compute capability %s and a CUDA %s driver"
                                + " (%s): build them for this card with nvcc 12.8, or use a bundle made for every card")
                        .formatted(capability(device) / 10.0, cudaName(version()), CUresult.stringFor(result)));
            default -> check(result, "loading the kernels");
        }
    }

    static int attribute(CUdevice device, int attribute) {
        int[] value = new int[1];
        check(JCudaDriver.cuDeviceGetAttribute(value, attribute, device), "reading a card's properties");
        return value[0];
    }

    /** Any error but a refused allocation is taken for a fault, since most of them poison the context. */
    public static void check(int result, String action) {
        if (result != CUresult.CUDA_SUCCESS) {
            String message = "CUDA failed while " + action + ": " + CUresult.stringFor(result);
            throw result == CUresult.CUDA_ERROR_OUT_OF_MEMORY
                    ? new OutOfDeviceMemoryException(message)
                    : new DeviceFaultException(message);
        }
    }

    private static CudaDevice describe(int ordinal) {
        CUdevice device = handle(ordinal);
        byte[] name = new byte[256];
        long[] bytes = new long[1];
        check(JCudaDriver.cuDeviceGetName(name, name.length, device), "reading a card's name");
        check(JCudaDriver.cuDeviceTotalMem(bytes, device), "reading a card's memory size");
        return new CudaDevice(ordinal, new String(name, US_ASCII).split("\0", 2)[0], bytes[0], capability(device));
    }

    private static int capability(CUdevice device) {
        return 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
                + attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    }

    private static int version() {
        int[] version = new int[1];
        check(JCudaDriver.cuDriverGetVersion(version), "reading the driver's version");
        return version[0];
    }

    private static String cudaName(int version) {
        return version / 1000 + "." + version % 1000 / 10;
    }
}
