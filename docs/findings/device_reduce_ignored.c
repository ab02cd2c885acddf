/* 4 ranks, CUDA. MPI_Reduce between two groups. Only the root's receive buffer counts, and the
 * other ranks pass a short one on the device. With an argument it is MPI_Ireduce. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 100000 };

int main(int argc, char **argv)
{
    static int own[COUNT];
    cudaFree(NULL);
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm group;
    MPI_Comm inter;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &group);
    MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);
    void *result;
    cudaMalloc(&result, rank == 0 ? sizeof own : sizeof(int));
    int root = rank == 0 ? MPI_ROOT : rank == 1 ? MPI_PROC_NULL : 0;
    MPI_Request request = MPI_REQUEST_NULL;
    if (argc > 1)
        MPI_Ireduce(own, result, COUNT, MPI_UNSIGNED, MPI_SUM, root, inter, &request);
    else
        MPI_Reduce(own, result, COUNT, MPI_INT, MPI_SUM, root, inter);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    puts("the call returned, as expected");
    MPI_Finalize();
    return 0;
}
