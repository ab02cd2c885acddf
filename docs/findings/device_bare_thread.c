/* 2 ranks, CUDA. A thread that never calls CUDA exchanges buffers that the main thread allocated.
 */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

enum { BYTES = 65536 };

static void *exchange(void *buffers)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Sendrecv(buffers, BYTES, MPI_BYTE, 1 - rank, 0, (char *)buffers + BYTES, BYTES, MPI_BYTE,
                 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

int main(void)
{
    cudaFree(NULL);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &(int){0});
    void *buffers;
    cudaMalloc(&buffers, 2 * BYTES);
    pthread_t thread;
    pthread_create(&thread, NULL, exchange, buffers);
    pthread_join(thread, NULL);
    puts("the exchange returned, as expected");
    MPI_Finalize();
    return 0;
}
