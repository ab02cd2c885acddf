/* 2 ranks. A message of a struct that has two basic types and a gap. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    struct {
        int i;
        int gap;
        float f;
    } value = {0};
    int rank;
    MPI_Datatype type;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2 * sizeof(int)},
                           (MPI_Datatype[]){MPI_INT, MPI_FLOAT}, &type);
    MPI_Type_commit(&type);
    if (rank == 0) {
        value.f = 2;
        MPI_Send(&value, 1, type, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(&value, 1, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("received %g, expected 2\n", value.f);
    }
    MPI_Type_free(&type);
    MPI_Finalize();
}
