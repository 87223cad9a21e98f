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
enum Result { SUCCESS = 0, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NOT_FOUND = 500 };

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

// Gpu.java passes twelve 64-bit arguments to every kernel, and the C calling convention lets a
// function take fewer or narrower ones.
void call(void *kernel, u64 **a) {
    reinterpret_cast<void (*)(u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64, u64)>(kernel)(
        *a[0], *a[1], *a[2], *a[3], *a[4], *a[5], *a[6], *a[7], *a[8], *a[9], *a[10], *a[11]);
}
} // namespace

extern "C" {
Result cuInit() { return SUCCESS; }
Result cuDeviceGetCount(int *count) { return answer(count, 1); }
Result cuDeviceGet(int *device, int ordinal) { return answer(device, ordinal); }
Result cuDeviceGetName(char *name) { return copy(name, "CUDA emulator", 14); }
Result cuDeviceTotalMem_v2(size_t *bytes) { return answer(bytes, MEMORY); }
Result cuDeviceGetAttribute(int *value) { return answer(value, MULTIPROCESSORS); }
Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks) { return answer(blocks, 1); }

Result cuDevicePrimaryCtxRetain(void **context) { return make_handle(context); }
Result cuDevicePrimaryCtxRelease_v2() { return SUCCESS; }
Result cuCtxSetCurrent() { return SUCCESS; }
Result cuModuleLoadData(void **module) { return make_handle(module); }
Result cuModuleUnload() { return SUCCESS; }
Result cuStreamCreateWithPriority(void **stream) { return make_handle(stream); }
Result cuStreamDestroy_v2() { return SUCCESS; }
Result cuStreamSynchronize() { return SUCCESS; }
Result cuStreamWaitEvent() { return SUCCESS; }
Result cuEventCreate(void **event) { return make_handle(event); }
Result cuEventDestroy_v2() { return SUCCESS; }
Result cuEventRecord() { return SUCCESS; }
Result cuEventSynchronize() { return SUCCESS; }
Result cuMemHostRegister_v2() { return SUCCESS; }
Result cuMemHostUnregister() { return SUCCESS; }

Result cuMemcpyHtoDAsync_v2(void *to, void *from, size_t bytes) { return copy(to, from, bytes); }
Result cuMemcpyDtoHAsync_v2(void *to, void *from, size_t bytes) { return copy(to, from, bytes); }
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
