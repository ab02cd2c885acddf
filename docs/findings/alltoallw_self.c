/* 1 rank. The displacements of MPI_Alltoallw are in bytes. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    int send = 7;
    int recv[8] = {0};
    MPI_Datatype type = MPI_INT;
    MPI_Alltoallw(&send, (int[]){1}, (int[]){0}, &type, recv, (int[]){1}, (int[]){sizeof(int)},
                  &type, MPI_COMM_WORLD);
    printf("recv[1] is %d and recv[4] is %d, expected 7 and 0\n", recv[1], recv[4]);
    MPI_Finalize();
    return recv[1] != 7;
}
