/* The contract tests use only the public CUDA API, so they run unchanged against a real driver. */
#pragma once

#include "tests/expect.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) EXPECT_EQUAL(call, 0)

/* A test whose body has a process of its own, which has not used the GPU yet. */
#define FRESH_TEST(name)                                                                           \
    TEST(name)                                                                                     \
    {                                                                                              \
        OK(run_in_fresh_process("helper_" #name, NULL, 0));                                        \
    }                                                                                              \
    TEST(helper_##name)

/* The form of CUDA 3.2 to 12, which the newer headers no longer declare. */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned int flags, CUdevice device);

static inline char *device_memory(size_t size, int fill)
{
    void *memory = NULL;
    OK(cudaMalloc(&memory, size));
    OK(cudaMemset(memory, fill, size));
    OK(cudaDeviceSynchronize());
    return memory;
}

static inline int device_byte(const void *address)
{
    unsigned char byte = 0;
    OK(cudaMemcpy(&byte, address, 1, cudaMemcpyDefault));
    return byte;
}

static inline unsigned long long attribute_of(const void *pointer, CUpointer_attribute attribute)
{
    unsigned long long value = 0;
    OK(cuPointerGetAttribute(&value, attribute, (CUdeviceptr)pointer));
    return value;
}

static inline size_t free_device_bytes(void)
{
    size_t unused = 0;
    size_t total = 0;
    OK(cudaMemGetInfo(&unused, &total));
    EXPECT(unused <= total);
    return unused;
}
