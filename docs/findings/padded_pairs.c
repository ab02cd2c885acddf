/*
 * 2 ranks. MPI_DOUBLE_INT has padding, so it meets the faults of datatypes with gaps. The argument
 * picks the procedure: "partitioned", or nothing for MPI_Isendrecv_replace.
 */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 6 };

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int peer = 1 - rank;
    struct {
        double value;
        int index;
    } pairs[COUNT];
    for (int i = 0; i < COUNT; i++)
        pairs[i].value = pairs[i].index = 100 * rank + i;

    MPI_Request request;
    if (argc == 1) {
        MPI_Isendrecv_replace(pairs, COUNT, MPI_DOUBLE_INT, peer, 0, peer, 0, MPI_COMM_WORLD,
                              &request);
    } else if (rank == 0) {
        MPI_Precv_init(pairs, 2, COUNT / 2, MPI_DOUBLE_INT, peer, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &request);
        MPI_Start(&request);
    } else {
        MPI_Psend_init(pairs, 2, COUNT / 2, MPI_DOUBLE_INT, peer, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &request);
        MPI_Start(&request);
        MPI_Pready_range(0, 1, request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    int wrong = 0;
    for (int i = 0; i < COUNT && rank == 0; i++)
        wrong += pairs[i].value != 100 + i || pairs[i].index != 100 + i;
    if (rank == 0)
        printf("%d pairs are wrong, expected 0\n", wrong);
    if (argc > 1)
        MPI_Request_free(&request);
    MPI_Finalize();
    return wrong != 0;
}
