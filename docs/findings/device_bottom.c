/* 2 ranks, CUDA. A device buffer that is described by MPI_BOTTOM and its address. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    void *device;
    cudaMalloc(&device, sizeof(int));
    cudaMemcpy(device, &(int){7}, sizeof(int), cudaMemcpyHostToDevice);
    MPI_Init(NULL, NULL);
    int rank;
    int received = 7;
    MPI_Aint address;
    MPI_Datatype absolute;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Get_address(device, &address);
    MPI_Type_create_hindexed(1, (int[]){1}, &address, MPI_INT, &absolute);
    MPI_Type_commit(&absolute);
    if (rank == 0) {
        MPI_Send(MPI_BOTTOM, 1, absolute, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(&received, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("received %d, expected 7\n", received);
    }
    MPI_Type_free(&absolute);
    MPI_Finalize();
    return received != 7;
}
