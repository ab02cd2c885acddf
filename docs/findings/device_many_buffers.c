/* 4 ranks, CUDA. Hundreds of MPI_Ialltoall calls at once, each with buffers of its own, which are
 * then freed and allocated again. It crashes in some round, in most runs. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

enum { CALLS = 300, RANKS = 4, ROUNDS = 20 };

int main(void)
{
    cudaFree(NULL);
    MPI_Init(NULL, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        void *buffers[CALLS][2];
        MPI_Request requests[CALLS];
        for (int i = 0; i < CALLS; i++) {
            cudaMalloc(&buffers[i][0], RANKS * sizeof(double));
            cudaMalloc(&buffers[i][1], RANKS * sizeof(double));
            MPI_Ialltoall(buffers[i][0], 1, MPI_DOUBLE, buffers[i][1], 1, MPI_DOUBLE,
                          MPI_COMM_WORLD, &requests[i]);
        }
        for (int i = 0; i < CALLS; i++)
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
        for (int i = 0; i < 2 * CALLS; i++)
            cudaFree(buffers[i / 2][i % 2]);
    }
    puts("every round completed, as expected");
    MPI_Finalize();
    return 0;
}
