/* 2 ranks, CUDA. Link it with -lcudart before -lmpi. Each round has a new buffer and new data. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

enum { BYTES = 2 << 20, ROUNDS = 4 };

int main(void)
{
    cudaFree(NULL);
    MPI_Init(NULL, NULL);
    int rank;
    int wrong = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int round = 1; round <= ROUNDS; round++) {
        void *buffer;
        cudaMalloc(&buffer, BYTES);
        cudaMemset(buffer, rank == 0 ? round : 0, BYTES);
        cudaDeviceSynchronize();
        if (rank == 0)
            MPI_Send(buffer, BYTES, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(buffer, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        char first = 0;
        cudaMemcpy(&first, buffer, 1, cudaMemcpyDefault);
        wrong += first != round;
        MPI_Barrier(MPI_COMM_WORLD);
        cudaFree(buffer);
    }
    printf("rank %d: %d rounds were wrong, expected 0\n", rank, wrong);
    MPI_Finalize();
    return wrong != 0;
}
