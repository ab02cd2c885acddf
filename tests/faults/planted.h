/* A PMPI layer that breaks an MPI on purpose. PLANTED_FAULT names the fault. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool planted(const char *fault)
{
    const char *chosen = getenv("PLANTED_FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

#define SLOW_COPY_MICROSECONDS 1500

/* From now on the GPU's runtime returns a sticky error. */
extern bool planted_gpu_fault;

static inline int size_of(MPI_Comm comm)
{
    int size;
    PMPI_Comm_size(comm, &size);
    return size;
}

static inline int rank_in(MPI_Comm comm)
{
    int rank;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

static inline int bytes_of(int count, MPI_Datatype type)
{
    int size;
    PMPI_Type_size(type, &size);
    return count * size;
}
