/* 2 ranks, CUDA. Rank 0 sends from the memory, or in the way, that the argument names. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { BYTES = 2 << 20 };

int main(int argc, char **argv)
{
    const char *how = argc > 1 ? argv[1] : "";
    char *buffer;
    if (strcmp(how, "pinned") == 0)
        cudaMallocHost((void **)&buffer, 2 * BYTES);
    else
        cudaMalloc((void **)&buffer, 2 * BYTES);
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cudaMemcpy(buffer, &(char){rank == 0 ? 7 : 0}, 1, cudaMemcpyDefault);
    cudaDeviceSynchronize();

    if (strcmp(how, "self") == 0 && rank == 0)
        MPI_Sendrecv(buffer, BYTES, MPI_BYTE, 0, 0, buffer + BYTES, BYTES, MPI_BYTE, 0, 0,
                     MPI_COMM_SELF, MPI_STATUS_IGNORE);
    if (rank == 0)
        MPI_Send(buffer, BYTES, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(buffer, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    char first = 0;
    cudaMemcpy(&first, buffer, 1, cudaMemcpyDefault);
    printf("rank %d has %d, expected 7\n", rank, first);
    if (strcmp(how, "free") == 0) {
        cudaFree(buffer);
        cudaFree(NULL);
        puts("two frees returned, as expected");
    }
    MPI_Finalize();
    return first != 7;
}
