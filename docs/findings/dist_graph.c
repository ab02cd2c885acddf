/* 2 ranks. Each names one edge, to the other. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    int rank;
    MPI_Comm graph;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int peer = 1 - rank;
    int one = 1;
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &rank, &one, &peer, &one, MPI_INFO_NULL, 0, &graph);
    puts("MPI_Dist_graph_create returned, as expected");
    MPI_Finalize();
}
