/* 2 ranks, MPI 4. Persistent collectives are started twice, with new data in between. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    int rank;
    int one;
    int both[2];
    MPI_Request request;
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(world, &rank);
    const char *names[] = {"MPI_Allgather_init", "MPI_Gather_init", "MPI_Scatter_init"};
    for (int call = 0; call < 3; call++) {
        one = both[0] = both[1] = -1;
        if (call == 0)
            MPI_Allgather_init(&one, 1, MPI_INT, both, 1, MPI_INT, world, MPI_INFO_NULL, &request);
        else if (call == 1)
            MPI_Gather_init(&one, 1, MPI_INT, both, 1, MPI_INT, 0, world, MPI_INFO_NULL, &request);
        else
            MPI_Scatter_init(both, 1, MPI_INT, &one, 1, MPI_INT, 0, world, MPI_INFO_NULL, &request);
        for (int value = 10; value <= 20; value += 10) {
            one = call == 2 ? -1 : value;
            both[0] = both[1] = call == 2 ? value : -1;
            MPI_Start(&request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            int got = call == 2 ? one : both[rank];
            if (got != value && (call != 1 || rank == 0))
                printf("%s: rank %d has %d; expected %d\n", names[call], rank, got, value);
        }
        MPI_Request_free(&request);
    }
    MPI_Finalize();
}
