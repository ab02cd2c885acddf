/* Faults of what is around the MPI: a GPU that a kernel has broken, and another vendor's name. */
#include "planted.h"

#include <dlfcn.h>
#include <stdio.h>

#define ILLEGAL_ADDRESS 700

bool planted_gpu_fault;

int cudaStreamQuery(void *stream)
{
    return planted_gpu_fault ? ILLEGAL_ADDRESS
                             : ((__typeof__(&cudaStreamQuery))dlsym(RTLD_NEXT, __func__))(stream);
}

int cudaStreamSynchronize(void *stream)
{
    return planted_gpu_fault
               ? ILLEGAL_ADDRESS
               : ((__typeof__(&cudaStreamSynchronize))dlsym(RTLD_NEXT, __func__))(stream);
}

int PMPI_Get_library_version(char *version, int *length)
{
    if (!planted("cray"))
        return ((__typeof__(&PMPI_Get_library_version))dlsym(RTLD_NEXT, __func__))(version, length);
    *length = sprintf(version, "MPI VERSION    : CRAY MPICH version 8.1.30");
    return MPI_SUCCESS;
}
