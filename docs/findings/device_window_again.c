/* 2 ranks, CUDA. Two windows, one after the other, over the same device memory. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    void *device;
    cudaMalloc(&device, sizeof(int));
    MPI_Init(NULL, NULL);
    for (int round = 1; round <= 2; round++) {
        MPI_Win win;
        MPI_Win_create(device, sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        printf("window %d was made; expected 2 of them\n", round);
        fflush(stdout);
        MPI_Win_free(&win);
    }
    MPI_Finalize();
    return 0;
}
