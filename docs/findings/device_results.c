/* 2 ranks, CUDA. One call, named by the argument, on device memory; then its result is checked. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define COUNT 100000
#define WORLD MPI_COMM_WORLD

static unsigned char *send, *recv;
static MPI_Request request;

/* On a stream of its own, which does not wait for copies that the library has left running. */
static void copy(void *to, const void *from, size_t size)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
}

static void fill(unsigned char *device, int value)
{
    static unsigned char host[COUNT];
    copy(device, memset(host, value, COUNT), COUNT);
}

static void expect(const char *what, const unsigned char *place, int expected)
{
    unsigned char byte;
    copy(&byte, place, 1);
    printf("%s is %d, expected %d\n", what, byte, expected);
}

static void allreduce_init(void)
{
    MPI_Allreduce_init(send, recv, 1, MPI_UINT8_T, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
    for (int value = 1; value <= 2; value++) {
        fill(send, value);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect("the sum", recv, 2 * value);
    }
    MPI_Request_free(&request);
}

static void reduce_scatter(void)
{
    MPI_Reduce_scatter_block(send, recv, 100, MPI_UINT8_T, MPI_SUM, WORLD);
    expect("the byte after recvbuf", recv + 100, 99);
}

static void iwrite_all(int rank)
{
    MPI_File file;
    unsigned char stored;
    MPI_File_open(WORLD, "device_results.tmp",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_iwrite_at_all(file, rank * 4, send, 4, MPI_BYTE, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, rank * 4, &stored, 1, MPI_BYTE, MPI_STATUS_IGNORE);
    expect("the file's byte", &stored, 7);
    MPI_File_iread_at(file, rank * 4, recv, 1, MPI_BYTE, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("the byte read back", recv, stored);
    MPI_File_close(&file);
}

static void rget(void)
{
    MPI_Win win;
    MPI_Win_create(send, 4, 1, MPI_INFO_NULL, MPI_COMM_SELF, &win);
    MPI_Win_lock_all(0, win);
    MPI_Rget(recv, 4, MPI_BYTE, 0, 0, 4, MPI_BYTE, win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("the byte got", recv, 7);
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
}

static void send_from_pool(int rank)
{
    unsigned char *pooled;
    cudaMallocAsync((void **)&pooled, 20 * COUNT, NULL);
    cudaStreamSynchronize(NULL);
    fill(pooled, 7);
    if (rank == 0) {
        MPI_Send(pooled, COUNT, MPI_BYTE, 1, 0, WORLD);
    } else {
        MPI_Recv(recv, COUNT, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
        expect("the byte received", recv, 7);
    }
}

static void neighbor_allgather(void)
{
    MPI_Comm ring;
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
    MPI_Neighbor_allgather(send, COUNT / 2, MPI_BYTE, recv, COUNT / 2, MPI_BYTE, ring);
    expect("the second neighbor's byte", recv + COUNT / 2, 7);
    MPI_Comm_free(&ring);
}

int main(int argc, char **argv)
{
    int rank;
    cudaMalloc((void **)&send, COUNT);
    cudaMalloc((void **)&recv, COUNT);
    fill(send, 7);
    fill(recv, 99);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    const char *call = argc > 1 ? argv[1] : "";
    if (strcmp(call, "allreduce_init") == 0) {
        allreduce_init();
    } else if (strcmp(call, "reduce_scatter") == 0) {
        reduce_scatter();
    } else if (strcmp(call, "in_place") == 0) {
        MPI_Reduce_scatter_block(MPI_IN_PLACE, send, 1, MPI_INT, MPI_SUM, WORLD);
        expect("the sum", send, 14);
    } else if (strcmp(call, "iwrite_all") == 0) {
        iwrite_all(rank);
    } else if (strcmp(call, "neighbor") == 0) {
        neighbor_allgather();
    } else if (strcmp(call, "doubles") == 0) {
        MPI_Reduce_scatter_block(send, recv, 1, MPI_DOUBLE, MPI_SUM, WORLD);
        expect("the byte after recvbuf", recv + sizeof(double), 99);
    } else if (strcmp(call, "rget") == 0) {
        rget();
    } else if (strcmp(call, "pool") == 0) {
        send_from_pool(rank);
    } else if (strcmp(call, "reduce_local") == 0) {
        MPI_Reduce_local(send, recv, 1, MPI_UINT8_T, MPI_SUM);
        expect("the sum", recv, 106);
    } else {
        MPI_Abort(WORLD, 2);
    }
    MPI_Finalize();
    return 0;
}
