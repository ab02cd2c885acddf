/* 1 rank. MPI_Pack_external of a struct with two basic types. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    struct {
        int i;
        float f;
    } value = {1, 2};
    char packed[8];
    MPI_Aint position = 0;
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, sizeof(int)},
                           (MPI_Datatype[]){MPI_INT, MPI_FLOAT}, &type);
    MPI_Type_commit(&type);
    MPI_Pack_external("external32", &value, 1, type, packed, sizeof packed, &position);
    printf("packed %d bytes, expected 8\n", (int)position);
    MPI_Type_free(&type);
    MPI_Finalize();
    return position != 8;
}
