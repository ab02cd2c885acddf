/* 1 rank. Accumulates with derived datatypes into the rank's own window. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 16412

int main(void)
{
    static int origin[COUNT];
    static int window[COUNT];
    MPI_Init(NULL, NULL);
    MPI_Win win;
    MPI_Aint address;
    MPI_Datatype four;
    MPI_Datatype absolute;
    MPI_Get_address(origin, &address);
    MPI_Type_contiguous(4, MPI_INT, &four);
    MPI_Type_create_hindexed(1, (int[]){1}, &address, four, &absolute);
    MPI_Type_commit(&four);
    MPI_Type_commit(&absolute);
    origin[COUNT - 1] = 7;
    MPI_Win_create(window, sizeof window, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(MPI_BOTTOM, COUNT / 4, absolute, 0, 0, COUNT / 4, four, MPI_SUM, win);
    MPI_Win_fence(0, win);
    printf("the last element is %d, expected 7\n", window[COUNT - 1]);
    MPI_Win_free(&win);
    MPI_Finalize();
    return window[COUNT - 1] != 7;
}
