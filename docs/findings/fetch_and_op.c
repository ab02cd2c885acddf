/* 2 ranks. MPI_Fetch_and_op with a logical operation, and with MPI_SHORT_INT. */
#include <mpi.h>
#include <stdio.h>

static void fetch_and_op(const void *origin, void *result, void *target, MPI_Datatype type,
                         MPI_Op op)
{
    int rank;
    MPI_Win win;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(target, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Fetch_and_op(origin, result, type, 1 - rank, 0, op, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
}

int main(void)
{
    MPI_Init(NULL, NULL);
    _Alignas(8) int target[2] = {0, 0};
    int result = -1;
    fetch_and_op(&(int){16}, &result, target, MPI_INT, MPI_LOR);
    printf("0 || 16: fetched %d, left %d; expected 0 and not 0\n", result, target[0]);

    _Alignas(8) struct pair {
        short value;
        int index;
    } held = {1, 343}, fetched = {0, 0};
    fetch_and_op(&(struct pair){0, 5}, &fetched, &held, MPI_SHORT_INT, MPI_MAXLOC);
    printf("fetched (%d, %d), expected (1, 343)\n", fetched.value, fetched.index);
    MPI_Finalize();
    return result != 0 || target[0] == 0 || fetched.index != 343;
}
