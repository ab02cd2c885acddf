/* 2 ranks. A persistent buffered send is started twice, with new data in between. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 2000

int main(void)
{
    static int data[COUNT];
    static char space[4 * (sizeof data + MPI_BSEND_OVERHEAD)];
    int rank;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Buffer_attach(space, sizeof space);
    if (rank == 0)
        MPI_Bsend_init(data, COUNT, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    else
        MPI_Recv_init(data, COUNT, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    for (int value = 1; value <= 2; value++) {
        data[0] = rank == 0 ? value : -1;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (rank == 1)
            printf("received %d, expected %d\n", data[0], value);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Request_free(&request);
    MPI_Buffer_detach(&(void *){NULL}, &(int){0});
    MPI_Finalize();
}
