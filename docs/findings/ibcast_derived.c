/* 3 ranks. MPI_Ibcast of a vector over an intercommunicator, from the second rank of a group. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    int rank;
    MPI_Comm group;
    MPI_Comm inter;
    MPI_Datatype vector;
    MPI_Request request;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank > 0, 0, &group);
    MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank > 0 ? 0 : 1, 0, &inter);
    MPI_Type_vector(2, 1, 2, MPI_INT, &vector);
    MPI_Type_commit(&vector);
    int data[3] = {rank ? 1 : 0, 0, rank ? 3 : 0};
    int roots[] = {1, MPI_PROC_NULL, MPI_ROOT};
    MPI_Ibcast(data, 1, vector, roots[rank], inter, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("rank %d has %d %d %d, expected 1 0 3\n", rank, data[0], data[1], data[2]);
    MPI_Type_free(&vector);
    MPI_Finalize();
    return data[0] != 1 || data[2] != 3;
}
