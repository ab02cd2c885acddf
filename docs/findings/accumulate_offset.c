/* 2 ranks. MPI_Accumulate from a datatype whose one element is at byte 16. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    int rank;
    double origin[3] = {1, 2, 3};
    double target = 0;
    MPI_Win win;
    MPI_Datatype third;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_create_hindexed(1, (int[]){1}, (MPI_Aint[]){16}, MPI_DOUBLE, &third);
    MPI_Type_commit(&third);
    MPI_Win_create(&target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(origin, 1, third, 1 - rank, 0, 1, MPI_DOUBLE, MPI_SUM, win);
    MPI_Win_fence(0, win);
    printf("the target is %g, expected 3\n", target);
    MPI_Win_free(&win);
    MPI_Type_free(&third);
    MPI_Finalize();
    return target != 3;
}
