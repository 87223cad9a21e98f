package sluice.gpu.cuda;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import sluice.groth16.SluiceException;
import sluice.groth16.prover.DeviceFaultException;
import sluice.groth16.prover.OutOfDeviceMemoryException;

/** What the process needs before it opens a card: the NVIDIA driver, its list of cards, and the compiled kernels. */
final class Driver {
    private static final String KERNELS_PROPERTY = "sluice.kernels";

    private Driver() {}

    /** At least one card, or an exception that says why there is none. */
    static List<CudaDevice> devices() {
        int[] count = new int[1];
        try {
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

    static byte[] kernels() {
        Path file = Path.of(System.getProperty(KERNELS_PROPERTY, "build/native/sluice.fatbin"));
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new SluiceException("cannot read the CUDA kernels " + file + "; native/build makes them", e);
        }
    }

    /** Any error but a refused allocation is taken for a fault, since most of them poison the context. */
    static void check(int result, String action) {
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
        return new CudaDevice(ordinal, new String(name, US_ASCII).split("\0", 2)[0], bytes[0]);
    }
}
