/*
 * 2 ranks. MPI_Reduce_scatter_block with an operation that is not commutative, on a datatype whose
 * extent is larger than its true extent. With a larger count it crashes.
 */
#include <mpi.h>
#include <stdio.h>

enum { EXTENT = 2 };

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is that of MPI. */
static void keep_first(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)inout)[i * EXTENT] = ((int *)in)[i * EXTENT];
}

int main(void)
{
    MPI_Init(NULL, NULL);
    int rank;
    MPI_Datatype padded;
    MPI_Op op;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_create_resized(MPI_INT, 0, EXTENT * sizeof(int), &padded);
    MPI_Type_commit(&padded);
    MPI_Op_create(keep_first, 0, &op);
    int own[2 * EXTENT] = {10 + 100 * rank, -1, 11 + 100 * rank, -1};
    int result[EXTENT] = {0};
    MPI_Reduce_scatter_block(own, result, 1, padded, op, MPI_COMM_WORLD);
    printf("rank %d got %d, expected %d\n", rank, result[0], 10 + rank);
    MPI_Op_free(&op);
    MPI_Type_free(&padded);
    MPI_Finalize();
    return result[0] != 10 + rank;
}
