/* The contract tests use only the public CUDA API, so they run unchanged against a real driver. */
#pragma once

#include "tests/expect.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) EXPECT_EQUAL(call, 0)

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
