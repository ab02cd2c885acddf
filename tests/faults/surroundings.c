/* What is around the MPI: GPUs that are broken, slow, occupied or several, and other vendors. */
#include "planted.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

/* From NVIDIA's headers, which a machine that builds this need not have. */
enum { INVALID_VALUE = 1, DEVICES_UNAVAILABLE = 46, ILLEGAL_ADDRESS = 700 };
enum { COMPUTE_MODE = 20, EXCLUSIVE_PROCESS = 3, RDMA_WITH_VIRTUAL_MEMORY = 110 };
#define RDMA_FLAG_OFFSET 25 /* in CUmemAllocationProp */

/* The software GPU's own, also where it has come in behind the backend. */
static void *in_library(const char *library, const char *name)
{
    void *next = dlsym(RTLD_NEXT, name);
    return next ? next : dlsym(dlopen(library, RTLD_LAZY | RTLD_NOLOAD), name);
}
#define REAL(function) ((__typeof__(&(function)))in_library("libcudart.so", #function))

bool planted_gpu_fault;

int cudaStreamQuery(void *stream)
{
    return planted_gpu_fault ? ILLEGAL_ADDRESS : REAL(cudaStreamQuery)(stream);
}

int cudaStreamSynchronize(void *stream)
{
    if (planted("slow-gpu"))
        usleep(SLOW_COPY_MICROSECONDS);
    return planted_gpu_fault ? ILLEGAL_ADDRESS : REAL(cudaStreamSynchronize)(stream);
}

int cudaGetDeviceCount(int *count)
{
    *count = 4;
    return planted("four-gpus") ? 0 : REAL(cudaGetDeviceCount)(count);
}

int cudaSetDevice(int device)
{
    static int tries;
    if (planted("four-gpus")) {
        fprintf(stderr, "device %d was set\n", device);
        return INVALID_VALUE;
    }
    return planted("occupied-gpu") && tries++ < 2 ? DEVICES_UNAVAILABLE
                                                  : REAL(cudaSetDevice)(device);
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    if (planted("rdma-gpu") && attribute == RDMA_WITH_VIRTUAL_MEMORY)
        return !(*value = 1);
    return REAL(cuDeviceGetAttribute)(value, attribute, device);
}

int cudaDeviceGetAttribute(int *value, int attribute, int device)
{
    if (planted("occupied-gpu") && attribute == COMPUTE_MODE)
        return !(*value = EXCLUSIVE_PROCESS);
    return planted("four-gpus") ? INVALID_VALUE
                                : REAL(cudaDeviceGetAttribute)(value, attribute, device);
}

int cuMemCreate(void *handle, size_t size, const char *properties, unsigned long long flags)
{
    if (planted("rdma-gpu") && !properties[RDMA_FLAG_OFFSET])
        return INVALID_VALUE;
    return REAL(cuMemCreate)(handle, size, properties, flags);
}

int MPIX_Query_hip_support(void)
{
    return planted("claims-hip");
}

int PMPI_Get_library_version(char *version, int *length)
{
    if (!planted("cray"))
        return REAL(PMPI_Get_library_version)(version, length);
    *length = sprintf(version, "MPI VERSION    : CRAY MPICH version 8.1.30");
    return MPI_SUCCESS;
}
