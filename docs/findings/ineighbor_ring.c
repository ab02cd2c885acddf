/* 2 ranks. On a periodic ring, what is sent left arrives from the right (MPI 4.1, 8.6.1). */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm ring;
    MPI_Request request;
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
    int send[2] = {1, 2}; /* to the left, to the right */
    int blocking[2];
    int nonblocking[2];
    MPI_Neighbor_alltoall(send, 1, MPI_INT, blocking, 1, MPI_INT, ring);
    MPI_Ineighbor_alltoall(send, 1, MPI_INT, nonblocking, 1, MPI_INT, ring, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("blocking: %d %d, nonblocking: %d %d, expected 2 1\n", blocking[0], blocking[1],
           nonblocking[0], nonblocking[1]);
    MPI_Comm_free(&ring);
    MPI_Finalize();
    return nonblocking[0] != 2;
}
