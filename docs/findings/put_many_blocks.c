/* 2 ranks, CUDA. MPI_Put of host memory, from a vector of many small blocks. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

#define COUNT 8000

int main(void)
{
    static int origin[2 * COUNT];
    static int window[COUNT];
    cudaFree(NULL); /* with a CUDA context, the ranks talk through btl/smcuda */
    MPI_Init(NULL, NULL);
    int rank;
    MPI_Win win;
    MPI_Datatype vector;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &vector);
    MPI_Type_commit(&vector);
    origin[2 * COUNT - 2] = 7;
    MPI_Win_create(window, sizeof window, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(origin, 1, vector, 1 - rank, 0, COUNT, MPI_INT, win);
    MPI_Win_fence(0, win);
    printf("the last element is %d, expected 7\n", window[COUNT - 1]);
    MPI_Win_free(&win);
    MPI_Type_free(&vector);
    MPI_Finalize();
    return window[COUNT - 1] != 7;
}
