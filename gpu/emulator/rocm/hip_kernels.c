/* Launches. HIP's kernels come as machine code, so only those that are modelled run. */
#include "hip.h"

static _Thread_local struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    hipStream_t stream;
} pushed;

hipError_t hipLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                           size_t shared_bytes, hipStream_t handle)
{
    (void)shared_bytes;
    HIP_ENTRY;
    struct emu_stream *stream = hip_stream(handle);
    struct emu_kernel *kernel = emu_registered_kernel(stub);
    if (!stream || !kernel)
        return hip_result(stream ? hipErrorInvalidDeviceFunction : hipErrorInvalidHandle);
    struct emu_grid both = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}};
    switch (emu_launch(stream, hip_device_of_stream(stream), kernel, both, arguments)) {
    case EMU_LAUNCHED: return hipSuccess;
    case EMU_BAD_GRID: return hip_result(hipErrorInvalidConfiguration);
    default: return hip_result(hipErrorNotSupported);
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier): hipcc's generated code calls these. */

struct emu_module *__hipRegisterFatBinary(void)
{
    EMU_LOCKED;
    return emu_load_module(NULL, true);
}

void __hipRegisterFunction(struct emu_module *module, const void *stub, const char *unused,
                           const char *name)
{
    (void)unused;
    EMU_LOCKED;
    emu_register_kernel(module, stub, name);
}

void __hipUnregisterFatBinary(struct emu_module *module)
{
    EMU_LOCKED;
    emu_unload_module(module);
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                      hipStream_t stream)
{
    pushed = (struct configuration){grid, block, shared_bytes, stream};
    return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                     hipStream_t *stream)
{
    *grid = pushed.grid;
    *block = pushed.block;
    *shared_bytes = pushed.shared_bytes;
    *stream = pushed.stream;
    return hipSuccess;
}

/* NOLINTEND(bugprone-reserved-identifier) */
