/* 2 ranks, CUDA. MPI_Allreduce with a user-defined operation, on a datatype with a lower bound. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

enum { LOWER_BOUND = 4, WIDTH = 4, TOTAL = LOWER_BOUND + WIDTH };

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is that of MPI. */
static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)count, (void)type;
    int terms[2][WIDTH];
    cudaMemcpy(terms[0], (int *)in + LOWER_BOUND, sizeof *terms, cudaMemcpyDefault);
    cudaMemcpy(terms[1], (int *)inout + LOWER_BOUND, sizeof *terms, cudaMemcpyDefault);
    for (int i = 0; i < WIDTH; i++)
        terms[1][i] += terms[0][i];
    cudaMemcpy((int *)inout + LOWER_BOUND, terms[1], sizeof *terms, cudaMemcpyDefault);
}

int main(void)
{
    int values[TOTAL] = {[LOWER_BOUND] = 21};
    void *own;
    void *sum;
    cudaMalloc(&own, sizeof values);
    cudaMalloc(&sum, sizeof values);
    cudaMemcpy(own, values, sizeof values, cudaMemcpyDefault);
    cudaMemcpy(sum, values, sizeof values, cudaMemcpyDefault);
    cudaDeviceSynchronize();
    MPI_Init(NULL, NULL);
    MPI_Datatype late;
    MPI_Op op;
    MPI_Type_create_indexed_block(1, WIDTH, (int[]){LOWER_BOUND}, MPI_INT, &late);
    MPI_Type_commit(&late);
    MPI_Op_create(add, 1, &op);
    MPI_Allreduce(own, sum, 1, late, op, MPI_COMM_WORLD);
    cudaMemcpy(values, sum, sizeof values, cudaMemcpyDefault);
    printf("the first sum is %d, expected 42\n", values[LOWER_BOUND]);
    MPI_Finalize();
    return values[LOWER_BOUND] != 42;
}
