/* Shared by the files of libhsa-runtime64.so.1, the HSA runtime's front on the core. */
#pragma once

#include "gpu/emulator/core/core.h"

#include <hsa/hsa_ext_amd.h>

#define INTERNAL __attribute__((visibility("hidden")))

/* Each is the handle of an agent, and of that agent's one memory pool. */
enum { CPU_HANDLE = 0x100, FIRST_GPU_HANDLE = 0x200 };
#define DEVICE_NAME "mpikinds software GPU (ROCm)"

static inline int bus_of(int device)
{
    return 0xc1 + emu_installed_number(device);
}

INTERNAL bool runtime_is_up(void);
/* Records the call and returns an error, as HSA has no "not supported". */
INTERNAL hsa_status_t runtime_unmodelled(const char *call);

/* The head of every function: takes the core's lock, and refuses a call before hsa_init. */
#define HSA_ENTRY                                                                                  \
    EMU_LOCKED;                                                                                    \
    if (!runtime_is_up())                                                                          \
    return HSA_STATUS_ERROR_NOT_INITIALIZED

static inline bool is_gpu_handle(uint64_t handle)
{
    return handle - FIRST_GPU_HANDLE < (uint64_t)emu_device_count();
}

static inline bool is_handle(uint64_t handle)
{
    return handle == CPU_HANDLE || is_gpu_handle(handle);
}

/* 0 for the CPU. */
static inline int device_of(uint64_t handle)
{
    return is_gpu_handle(handle) ? (int)(handle - FIRST_GPU_HANDLE) : 0;
}
