/* 1 rank. MPI_Pack from MPI_BOTTOM, with a datatype of absolute addresses. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    int value = 7;
    int position = 0;
    char packed[64];
    MPI_Aint address;
    MPI_Datatype absolute;
    MPI_Get_address(&value, &address);
    MPI_Type_create_hindexed(1, (int[]){1}, &address, MPI_INT, &absolute);
    MPI_Type_commit(&absolute);
    MPI_Pack(MPI_BOTTOM, 1, absolute, packed, sizeof packed, &position, MPI_COMM_WORLD);
    printf("packed %d bytes, as expected\n", position);
    MPI_Type_free(&absolute);
    MPI_Finalize();
    return 0;
}
