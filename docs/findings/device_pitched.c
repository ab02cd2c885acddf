/* 2 ranks, CUDA. Broadcasts the last rows of padded arrays, of one size after another. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

enum { WIDTH = 256, ROUNDS = 12 };

int main(void)
{
    cudaFree(NULL);
    MPI_Init(NULL, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        size_t rows = (size_t[]){130, 3, 2050}[round % 3];
        size_t pitch;
        char *array;
        cudaMallocPitch((void **)&array, &pitch, WIDTH, 4 * rows);
        MPI_Bcast(array + 3 * rows * pitch, (int)(rows * pitch), MPI_BYTE, 0, MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_WORLD);
        cudaFree(array);
    }
    puts("each broadcast returned, as expected");
    MPI_Finalize();
    return 0;
}
