/* 2 ranks. Several hundred calls of MPI_Rput, or with an argument MPI_Rget, before any wait. */
#include <mpi.h>
#include <stdio.h>

enum { CALLS = 300 };

int main(int argc, char **argv)
{
    static int window[CALLS];
    static int own[CALLS];
    static MPI_Request requests[CALLS];
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Win win;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(window, sizeof window, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock_all(0, win);
    for (int i = 0; i < CALLS; i++) {
        if (argc > 1)
            MPI_Rget(&own[i], 1, MPI_INT, 1 - rank, i, 1, MPI_INT, win, &requests[i]);
        else
            MPI_Rput(&own[i], 1, MPI_INT, 1 - rank, i, 1, MPI_INT, win, &requests[i]);
    }
    for (int i = 0; i < CALLS; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    MPI_Win_unlock_all(win);
    puts("every request completed, as expected");
    MPI_Win_free(&win);
    MPI_Finalize();
    return 0;
}
