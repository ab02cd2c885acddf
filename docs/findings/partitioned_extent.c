/* 2 ranks. Partitions of a datatype whose extent is larger than its size. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    int rank;
    int data[4] = {0};
    MPI_Datatype every_other;
    MPI_Request request;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &every_other);
    MPI_Type_commit(&every_other);
    if (rank == 0) {
        for (int i = 0; i < 4; i++)
            data[i] = i + 1;
        MPI_Psend_init(data, 2, 1, every_other, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
        MPI_Start(&request);
        MPI_Pready_range(0, 1, request);
    } else {
        MPI_Precv_init(data, 2, 1, every_other, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
        MPI_Start(&request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 1)
        printf("%d %d %d %d, expected 1 0 3 0\n", data[0], data[1], data[2], data[3]);
    MPI_Request_free(&request);
    MPI_Type_free(&every_other);
    MPI_Finalize();
    return data[2] != 3;
}
