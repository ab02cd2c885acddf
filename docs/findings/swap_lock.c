/* 2 ranks. Rank 0 takes and releases a lock in its own window with MPI_Get_accumulate and
 * MPI_REPLACE. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    static int lock;
    MPI_Init(NULL, NULL);
    int rank;
    int wrong = 0;
    MPI_Win win;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(&lock, sizeof lock, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock_all(0, win);
    for (int step = 0; step < 100 && rank == 0; step++) {
        int wanted = step % 2 == 0;
        int before = -1;
        MPI_Get_accumulate(&wanted, 1, MPI_INT, &before, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_REPLACE,
                           win);
        MPI_Win_flush(0, win);
        wrong += before != !wanted;
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    if (rank == 0)
        printf("%d of 100 swaps returned the wrong state, expected 0\n", wrong);
    MPI_Finalize();
    return wrong != 0;
}
