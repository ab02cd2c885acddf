/* 2 ranks. When the request of MPI_Rget is complete, its data must be in the origin buffer. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    static int exposed[4] = {1, 2, 3, 4};
    int got[5] = {0};
    int rank;
    MPI_Win win;
    MPI_Datatype vector;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(2, 2, 3, MPI_INT, &vector);
    MPI_Type_commit(&vector);
    MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock_all(0, win);
    MPI_Rget(got, 1, vector, 1 - rank, 0, 4, MPI_INT, win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("got %d %d %d %d, expected 1 2 3 4\n", got[0], got[1], got[3], got[4]);
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    MPI_Type_free(&vector);
    MPI_Finalize();
}
