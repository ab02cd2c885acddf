/* 2 ranks. MPI_Gather from and to MPI_BOTTOM, each with addresses in one array. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 257

static int send[4 + 4 * COUNT], recv[4 + 2 * 4 * COUNT];

int main(void)
{
    int rank;
    MPI_Datatype shifted;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Aint first;
    MPI_Get_address(&send[4], &first);
    MPI_Type_create_hindexed(1, (int[]){4}, &first, MPI_INT, &shifted);
    MPI_Type_commit(&shifted);
    MPI_Datatype received;
    MPI_Get_address(&recv[4], &first);
    MPI_Type_create_hindexed(1, (int[]){4}, &first, MPI_INT, &received);
    MPI_Type_commit(&received);
    send[4] = 7 + rank;
    MPI_Gather(MPI_BOTTOM, COUNT, shifted, MPI_BOTTOM, COUNT, received, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("the root has %d and %d, expected 7 and 8\n", recv[4], recv[4 + 4 * COUNT]);
    MPI_Finalize();
}
