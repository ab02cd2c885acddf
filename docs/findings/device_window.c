/* 2 ranks, CUDA. A window over device memory; with an argument, on rank 0 only. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int host = 0;
    void *device;
    cudaMalloc(&device, sizeof host);
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Win win;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(argc > 1 && rank > 0 ? &host : device, sizeof host, 1, MPI_INFO_NULL,
                   MPI_COMM_WORLD, &win);
    puts("the window was made, as expected");
    MPI_Win_free(&win);
    MPI_Finalize();
    return 0;
}
