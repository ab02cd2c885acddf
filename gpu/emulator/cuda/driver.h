/* Shared by the files of libcuda.so.1, the driver's front on the core. */
#pragma once

#include "gpu/emulator/kernels/kernels.h"

#include <cuda.h>

#define INTERNAL __attribute__((visibility("hidden")))

/* Each returns the error that the real driver gives when that much has not been set up. */
INTERNAL CUresult driver_need_init(void);
INTERNAL CUresult driver_need_device(CUdevice device);
INTERNAL CUresult driver_need_context(void);
INTERNAL CUresult driver_stream(CUstream handle, struct emu_stream **stream);

/* The error of a kernel that has put the GPU out of use. */
INTERNAL CUresult driver_need_no_fault(void);

INTERNAL CUdevice driver_current_device(void); /* 0 if the thread has no context */
INTERNAL CUdevice driver_device_of(CUcontext context);
INTERNAL CUdevice driver_device_of_stream(const struct emu_stream *stream);
INTERNAL CUcontext driver_current_context(void); /* NULL if the thread has none */
/* Streams and events keep this id, because a reset gives the primary context a new one. */
INTERNAL uint64_t driver_current_context_id(void);
INTERNAL CUcontext driver_context_with_id(uint64_t id); /* NULL once it is destroyed */
INTERNAL void driver_free_memory_of(CUcontext context);
INTERNAL CUmemoryPool driver_default_pool(CUdevice device);

struct driver_range {
    char *address;
    size_t size;
};

/* The range from cuMemAddressReserve that holds an address. Its size is 0 if there is none. */
INTERNAL struct driver_range driver_reservation_at(const void *address);

/* Records the call and returns "not supported". */
INTERNAL CUresult driver_unmodelled(const char *call);
INTERNAL CUresult driver_unmodelled_value(const char *call, int value);

/* Returns the error of a step that fails. */
#define RETURN_IF_ERROR(step)                                                                      \
    do {                                                                                           \
        CUresult step_result = (step);                                                             \
        if (step_result != CUDA_SUCCESS)                                                           \
            return step_result;                                                                    \
    } while (0)

/* The bodies of the entry points in hookable.c. */
INTERNAL __typeof__(cuMemAlloc) hookable_alloc;
INTERNAL __typeof__(cuMemAllocManaged) hookable_alloc_managed;
INTERNAL __typeof__(cuMemAllocPitch) hookable_alloc_pitch;
INTERNAL __typeof__(cuMemAllocAsync) hookable_alloc_async;
INTERNAL __typeof__(cuMemFree) hookable_free;
INTERNAL __typeof__(cuMemFreeHost) hookable_free_host;
INTERNAL __typeof__(cuMemFreeAsync) hookable_free_async;
INTERNAL __typeof__(cuMemMap) hookable_map;
INTERNAL __typeof__(cuMemUnmap) hookable_unmap;
INTERNAL CUresult hookable_unmodelled(void);
