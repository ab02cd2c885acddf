/* 1 rank. Packing from MPI_BOTTOM, with a datatype of absolute addresses in one array. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    int values[2] = {7, 8};
    char packed[64];
    MPI_Aint address;
    MPI_Datatype absolute;
    MPI_Get_address(values, &address);
    MPI_Type_create_hindexed(1, (int[]){1}, &address, MPI_INT, &absolute);
    MPI_Type_commit(&absolute);
    int one = MPI_Pack_external("external32", MPI_BOTTOM, 1, absolute, packed, sizeof packed,
                                &(MPI_Aint){0});
    int two = MPI_Pack(MPI_BOTTOM, 2, absolute, packed, sizeof packed, &(int){0}, MPI_COMM_WORLD);
    printf("MPI_Pack_external returned %d and MPI_Pack %d, expected 0 and 0\n", one, two);
    MPI_Type_free(&absolute);
    MPI_Finalize();
    return one != MPI_SUCCESS || two != MPI_SUCCESS;
}
