/* 2 ranks, CUDA. MPI_Reduce_scatter_block of a padded pair type in device memory. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    struct pair {
        double value;
        int index;
    } send[2] = {{1, 10}, {2, 20}}, result = {0, 0};
    void *device_send;
    void *device_result;
    cudaMalloc(&device_send, sizeof send);
    cudaMalloc(&device_result, sizeof result);
    cudaMemcpy(device_send, send, sizeof send, cudaMemcpyHostToDevice);
    MPI_Init(NULL, NULL);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Reduce_scatter_block(device_send, device_result, 1, MPI_DOUBLE_INT, MPI_MAXLOC,
                             MPI_COMM_WORLD);
    cudaMemcpy(&result, device_result, sizeof result, cudaMemcpyDeviceToHost);
    printf("(%g, %d), expected (%g, %d)\n", result.value, result.index, send[rank].value,
           send[rank].index);
    MPI_Finalize();
    return result.value != send[rank].value || result.index != send[rank].index;
}
