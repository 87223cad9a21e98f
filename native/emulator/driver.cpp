// A stand-in for libcuda.so.1 with one tiny device, on which the real kernels run on the CPU. With
// it, tests cover the kernels' logic and all the Java that drives them where there is no card. It
// cannot show races, misalignment or speed. Every call finishes before it returns.
#include "../kernels/sluice.cu"

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <map>
#include <mutex>
#include <string>

namespace {
enum Result {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_BINARY_FOR_GPU = 209,
    NOT_FOUND = 500,
    HOST_MEMORY_ALREADY_REGISTERED = 712,
    HOST_MEMORY_NOT_REGISTERED = 713,
};
enum Attribute { MULTIPROCESSOR_COUNT = 16, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

constexpr size_t MEMORY = 8ull << 30;
constexpr int MULTIPROCESSORS = 3;

struct Function {
    void *address;
    // Kernels with barriers loop over their block's work, so one thread can be the whole block.
    bool has_barriers;
};

std::mutex lock;
std::map<void *, size_t> allocations;
size_t allocated;
// Pinned host memory: each range's start and size.
std::map<char *, size_t> pins;

Result make_handle(void **handle) {
    *handle = &lock;
    return SUCCESS;
}

Result copy(void *target, const void *source, size_t bytes) {
    memmove(target, source, bytes);
    return SUCCESS;
}

template <class T> Result answer(T *target, T value) {
    *target = value;
    return SUCCESS;
}

// Gpu.java passes fourteen 64-bit arguments to every kernel, and the C calling convention lets a
// function take fewer or narrower ones.
void call(void *kernel, u64 **a) {
    reinterpret_cast<void (*)(u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64,
                              u64)>(kernel)(*a[0], *a[1], *a[2], *a[3], *a[4], *a[5], *a[6], *a[7],
                                            *a[8], *a[9], *a[10], *a[11], *a[12], *a[13]);
}

// The pinned range that holds any of these bytes, or else the map's end.
auto pin_touching(char *start, size_t bytes) {
    auto pin = pins.lower_bound(start + bytes);
    return pin != pins.begin() && (--pin, pin->first + pin->second > start) ? pin : pins.end();
}

// As on a card, the host's side must lie wholly in one pinned range, or touch none.
Result copy_with_host(char *host, void *target, const void *source, size_t bytes) {
    std::lock_guard guard(lock);
    auto pin = pin_touching(host, bytes);
    bool straddles =
        pin != pins.end() && (host < pin->first || host + bytes > pin->first + pin->second);
    return straddles ? INVALID_VALUE : copy(target, source, bytes);
}
} // namespace

extern "C" {
// Tests change these to stand for other machines, and read the last.
long emulated_driver_version = 12000;
long emulated_capability = 86;
long emulated_has_kernels = 1;
long emulated_largest_pin = 2l << 30; // As on Linux 6.11.
long emulated_pin_limit = 1l << 60;
long emulated_pinned_bytes = 0;

Result cuDriverGetVersion(int *version) { return answer<int>(version, emulated_driver_version); }
Result cuInit() { return SUCCESS; }
Result cuDeviceGetCount(int *count) { return answer(count, 1); }
Result cuDeviceGet(int *device, int ordinal) { return answer(device, ordinal); }
Result cuDeviceGetName(char *name) { return copy(name, "CUDA emulator", 14); }
Result cuDeviceTotalMem_v2(size_t *bytes) { return answer(bytes, MEMORY); }
Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks) { return answer(blocks, 1); }

Result cuDevicePrimaryCtxRetain(void **context) { return make_handle(context); }
Result cuDevicePrimaryCtxRelease_v2() { return SUCCESS; }
Result cuCtxSetCurrent() { return SUCCESS; }
Result cuModuleUnload() { return SUCCESS; }
Result cuStreamCreateWithPriority(void **stream) { return make_handle(stream); }
Result cuStreamDestroy_v2() { return SUCCESS; }
Result cuStreamSynchronize() { return SUCCESS; }
Result cuStreamWaitEvent() { return SUCCESS; }
Result cuEventCreate(void **event) { return make_handle(event); }
Result cuEventDestroy_v2() { return SUCCESS; }
Result cuEventRecord() { return SUCCESS; }
Result cuEventSynchronize() { return SUCCESS; }

Result cuDeviceGetAttribute(int *value, Attribute attribute) {
    switch (attribute) {
    case MULTIPROCESSOR_COUNT:
        return answer(value, MULTIPROCESSORS);
    case CAPABILITY_MAJOR:
        return answer<int>(value, emulated_capability / 10);
    case CAPABILITY_MINOR:
        return answer<int>(value, emulated_capability % 10);
    }
    return INVALID_VALUE;
}

Result cuModuleLoadData(void **module) {
    return emulated_has_kernels ? make_handle(module) : NO_BINARY_FOR_GPU;
}

Result cuMemHostRegister_v2(char *start, long bytes) {
    std::lock_guard guard(lock);
    if (bytes == 0 || bytes > emulated_largest_pin) {
        return INVALID_VALUE;
    }
    if (emulated_pinned_bytes + bytes > emulated_pin_limit) {
        return OUT_OF_MEMORY;
    }
    if (pin_touching(start, bytes) != pins.end()) {
        return HOST_MEMORY_ALREADY_REGISTERED;
    }
    emulated_pinned_bytes += pins[start] = bytes;
    return SUCCESS;
}

Result cuMemHostUnregister(char *start) {
    std::lock_guard guard(lock);
    auto pin = pins.extract(start);
    if (!pin) {
        return HOST_MEMORY_NOT_REGISTERED;
    }
    emulated_pinned_bytes -= pin.mapped();
    return SUCCESS;
}

Result cuMemcpyHtoDAsync_v2(void *to, char *from, size_t bytes) {
    return copy_with_host(from, to, from, bytes);
}

Result cuMemcpyDtoHAsync_v2(char *to, void *from, size_t bytes) {
    return copy_with_host(to, to, from, bytes);
}

Result cuMemcpyDtoDAsync_v2(void *to, void *from, size_t bytes) { return copy(to, from, bytes); }

Result cuMemsetD8Async(void *target, unsigned char value, size_t bytes) {
    memset(target, value, bytes);
    return SUCCESS;
}

Result cuMemGetInfo_v2(size_t *free, size_t *total) {
    std::lock_guard guard(lock);
    *total = MEMORY;
    return answer(free, MEMORY - allocated);
}

// New memory is filled with a pattern, since a card's is not zero either.
Result cuMemAlloc_v2(void **address, size_t bytes) {
    std::lock_guard guard(lock);
    if (bytes == 0 || bytes > MEMORY - allocated) {
        return bytes == 0 ? INVALID_VALUE : OUT_OF_MEMORY;
    }
    *address = memset(malloc(bytes), 0x5a, bytes);
    allocated += allocations[*address] = bytes;
    return SUCCESS;
}

Result cuMemFree_v2(void *address) {
    std::lock_guard guard(lock);
    auto allocation = allocations.extract(address);
    if (!allocation) {
        return INVALID_VALUE;
    }
    allocated -= allocation.mapped();
    free(address);
    return SUCCESS;
}

Result cuModuleGetFunction(Function **function, void *, const char *name) {
    std::lock_guard guard(lock);
    static std::map<std::string, Function> functions;
    static void *self = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    *function = &(functions[name] = {dlsym(self, name), strncmp(name, "ntt_", 4) == 0});
    return (*function)->address ? SUCCESS : NOT_FOUND;
}

Result cuLaunchKernel(Function *function, u32 blocks, u32, u32, u32 threads, u32, u32, u32, void *,
                      u64 **arguments) {
    std::lock_guard guard(lock);
    gridDim.x = blocks;
    blockDim.x = function->has_barriers ? 1 : threads;
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) {
        for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) {
            call(function->address, arguments);
        }
    }
    return blocks == 0 ? INVALID_VALUE : SUCCESS;
}
}
