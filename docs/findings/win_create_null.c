/* 2 ranks, host memory only. Rank 0 exposes nothing, with a null base. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    int rank;
    int data = 0;
    MPI_Win win;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(rank ? &data : NULL, rank ? sizeof data : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD,
                   &win);
    puts("the window was made, as expected");
    MPI_Win_free(&win);
    MPI_Finalize();
    return 0;
}
