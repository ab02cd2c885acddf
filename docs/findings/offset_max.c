/* 1 rank. MPI_MAX on MPI_OFFSET, which is a signed type. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    MPI_Offset in = -1;
    MPI_Offset inout = 1;
    MPI_Reduce_local(&in, &inout, 1, MPI_OFFSET, MPI_MAX);
    printf("max(-1, 1) = %lld, expected 1\n", (long long)inout);
    MPI_Finalize();
    return inout != 1;
}
