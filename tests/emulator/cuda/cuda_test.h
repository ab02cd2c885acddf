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

#define PTX_HEAD ".version 7.0\n.target sm_52\n.address_size 64\n"

/* The kernel `k` of some PTX text. */
static inline CUfunction kernel_of(const char *text)
{
    CUmodule module = NULL;
    CUfunction function = NULL;
    OK(cudaFree(NULL));
    OK(cuModuleLoadData(&module, text));
    OK(cuModuleGetFunction(&function, module, "k"));
    return function;
}

/* Launches one thread that adds 1 to the int at an address. */
static inline CUresult launch_increment(void *address, CUstream stream)
{
    CUfunction kernel = kernel_of(PTX_HEAD ".visible .entry k(.param .u64 p) {\n"
                                           ".reg .b64 %a; .reg .b32 %v; ld.param.u64 %a, [p];\n"
                                           "ld.global.u32 %v, [%a]; add.u32 %v, %v, 1;\n"
                                           "st.global.u32 [%a], %v; ret; }\n");
    return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&address}, NULL);
}
