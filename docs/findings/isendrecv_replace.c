/* 2 ranks. MPI_Isendrecv_replace with a derived datatype. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    int rank;
    MPI_Datatype vector;
    MPI_Request request;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(2, 1, 2, MPI_INT, &vector);
    MPI_Type_commit(&vector);
    int data[3] = {10 + rank, -1, 20 + rank};
    int other = 1 - rank;
    MPI_Isendrecv_replace(data, 1, vector, other, 0, other, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("%d %d %d, expected %d -1 %d\n", data[0], data[1], data[2], 10 + other, 20 + other);
    MPI_Type_free(&vector);
    MPI_Finalize();
    return data[0] != 10 + other || data[2] != 20 + other;
}
