/* 2 ranks. One-sided MPI_MAXLOC on pair types that have padding. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 131

static struct {
    short value;
    int index;
} window[COUNT], origin[COUNT];

static struct {
    long value;
    int index;
} long_window[COUNT], long_origin[COUNT];

static void accumulate(void *from, void *to, MPI_Aint size, MPI_Datatype type, int rank)
{
    MPI_Win win;
    MPI_Win_create(to, size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(from, COUNT, type, 1 - rank, 0, COUNT, type, MPI_MAXLOC, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
}

int main(void)
{
    MPI_Init(NULL, NULL);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++) {
        long_origin[i].value = origin[i].value = 7;
        long_origin[i].index = origin[i].index = i;
    }

    int wrong = 0;
    accumulate(origin, window, sizeof window, MPI_SHORT_INT, rank);
    for (int i = 0; i < COUNT; i++)
        wrong += window[i].value != 7 || window[i].index != i;
    printf("MPI_SHORT_INT: %d wrong elements, expected 0\n", wrong);
    fflush(stdout);

    accumulate(long_origin, long_window, sizeof long_window, MPI_LONG_INT, rank);
    for (int i = 0; i < COUNT; i++)
        wrong += long_window[i].value != 7 || long_window[i].index != i;
    printf("and with MPI_LONG_INT: %d\n", wrong);
    MPI_Finalize();
    return wrong != 0;
}
