/*
 * 2 ranks. A large MPI_Allreduce with a user-defined operation, on a datatype whose data start
 * after the buffer's address. The library's scratch buffer is too short by that much, so the
 * program crashes in it or in a later free(). Valgrind shows the write.
 */
#include <mpi.h>
#include <stdio.h>

enum { SKIP = 512, WIDTH = 4, COUNT = 2053 };

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is that of MPI. */
static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = SKIP; i < SKIP + *count * WIDTH; i++)
        ((double *)inout)[i] += ((double *)in)[i];
}

int main(void)
{
    static double own[SKIP + COUNT * WIDTH];
    static double sum[SKIP + COUNT * WIDTH];
    MPI_Init(NULL, NULL);
    MPI_Datatype late;
    MPI_Op op;
    MPI_Type_create_indexed_block(1, WIDTH, (int[]){SKIP}, MPI_DOUBLE, &late);
    MPI_Type_commit(&late);
    MPI_Op_create(add, 1, &op);
    for (int i = 0; i < SKIP + COUNT * WIDTH; i++)
        own[i] = i;
    MPI_Allreduce(own, sum, COUNT, late, op, MPI_COMM_WORLD);
    int wrong = 0;
    for (int i = SKIP; i < SKIP + COUNT * WIDTH; i++)
        wrong += sum[i] != 2 * i;
    printf("%d sums are wrong, expected 0\n", wrong);
    MPI_Op_free(&op);
    MPI_Type_free(&late);
    MPI_Finalize();
    return wrong != 0;
}
