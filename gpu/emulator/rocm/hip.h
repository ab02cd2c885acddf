/* Shared by the files of libamdhip64. Like the vendor's, it gets its memory from the HSA runtime.
 */
#pragma once

#include "gpu/emulator/kernels/kernels.h"
#include "gpu/rocm/hip_versions.h"
#include "hsa.h"

/* Starts the HSA runtime if this is the first call. */
INTERNAL void hip_enter(void);
/* The head of a function that uses the core. */
#define HIP_ENTRY                                                                                  \
    hip_enter();                                                                                   \
    EMU_LOCKED

INTERNAL int hip_current_device(void);
INTERNAL struct emu_stream *hip_stream(hipStream_t handle); /* NULL if there is no such stream */
INTERNAL int hip_device_of_stream(const struct emu_stream *stream);

/* Returns the error, and keeps it for hipGetLastError. */
INTERNAL hipError_t hip_result(hipError_t error);
INTERNAL hipError_t hip_unmodelled(const char *call);

/* hipErrorInvalidValue unless it holds. */
static inline hipError_t valid_if(bool holds)
{
    return hip_result(holds ? hipSuccess : hipErrorInvalidValue);
}
