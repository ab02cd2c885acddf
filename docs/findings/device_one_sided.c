/* 2 ranks, CUDA. Some one-sided calls, named by the argument, with all buffers in device memory. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 132, ROUNDS = 4 };

static void make_call(const char *call, double *origin, int target, MPI_Win win)
{
    MPI_Aint address;
    MPI_Datatype four;
    MPI_Datatype absolute;
    MPI_Type_contiguous(4, MPI_DOUBLE, &four);
    MPI_Get_address(origin, &address);
    MPI_Type_create_hindexed(1, (int[]){1}, &address, four, &absolute);
    MPI_Type_commit(&absolute);
    MPI_Type_commit(&four);
    if (strcmp(call, "get_bottom") == 0)
        MPI_Get(MPI_BOTTOM, COUNT / 4, absolute, target, 0, COUNT / 4, four, win);
    else if (strcmp(call, "compare") == 0)
        MPI_Compare_and_swap(origin, origin + 1, origin + 2, MPI_LONG, target, 0, win);
    else if (strcmp(call, "accumulate") == 0)
        MPI_Accumulate(origin, COUNT, MPI_DOUBLE, target, 0, COUNT, MPI_DOUBLE, MPI_SUM, win);
    else
        MPI_Abort(MPI_COMM_WORLD, 2);
    MPI_Win_fence(0, win);
    MPI_Type_free(&absolute);
    MPI_Type_free(&four);
}

int main(int argc, char **argv)
{
    const char *call = argc > 1 ? argv[1] : "";
    void *origin;
    void *window;
    cudaMalloc(&origin, COUNT * sizeof(double));
    cudaMalloc(&window, COUNT * sizeof(double));
    MPI_Init(&argc, &argv);
    int rank;
    int size;
    MPI_Win win;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (strcmp(call, "attach") == 0) {
        MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        MPI_Win_attach(win, window, COUNT * sizeof(double));
        MPI_Win_free(&win);
    }
    /* MPICH maps a small buffer into the other ranks only once it has seen its address before. */
    for (int round = 0; round < ROUNDS && strcmp(call, "attach") != 0; round++) {
        MPI_Win_create(window, COUNT * sizeof(double), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        MPI_Win_fence(0, win);
        make_call(call, origin, (rank + 1) % size, win);
        MPI_Win_free(&win);
    }
    printf("%s returned, as expected\n", call);
    MPI_Finalize();
    return 0;
}
