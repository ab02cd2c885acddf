/* 4 ranks, MPI 4. A persistent reduce-scatter on an intercommunicator is started twice. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    int rank;
    int send[2];
    int got;
    MPI_Comm group;
    MPI_Comm inter;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &group);
    MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);
    MPI_Reduce_scatter_block_init(send, &got, 1, MPI_INT, MPI_SUM, inter, MPI_INFO_NULL, &request);
    for (int value = 10; value <= 20; value += 10) {
        send[0] = send[1] = value;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        printf("rank %d has %d, expected %d\n", rank, got, 2 * value);
    }
    MPI_Request_free(&request);
    MPI_Finalize();
}
