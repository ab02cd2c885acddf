/* CUDA. One call, named by the argument, on device memory. Each should return. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define COUNT 100000

static int host[COUNT];

static void one_sided(const char *call, int *device, int rank)
{
    MPI_Win win;
    MPI_Datatype vector;
    MPI_Type_vector(2, 1, 2, MPI_INT, &vector);
    MPI_Type_commit(&vector);
    cudaMemcpy(device, (int[]){1, 2, 3}, 3 * sizeof(int), cudaMemcpyHostToDevice);
    if (strcmp(call, "accumulate") == 0)
        MPI_Win_allocate(sizeof host, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &(void *){NULL}, &win);
    else
        MPI_Win_create(host, sizeof host, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    if (strcmp(call, "put") == 0)
        MPI_Put(device, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win);
    else
        MPI_Accumulate(device, 1, vector, rank, 0, 1, vector, MPI_SUM, win);
    MPI_Win_fence(0, win);
    if (strcmp(call, "accumulate_vector") == 0)
        printf("the window holds %d %d %d, expected 1 0 3\n", host[0], host[1], host[2]);
    MPI_Win_free(&win);
}

/* Fails on three or more ranks. */
static void read_all(int *device, int rank)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "device_calls.tmp",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * sizeof host, host, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, rank * sizeof host, device, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    int *device;
    cudaMalloc((void **)&device, 4 * sizeof host);
    MPI_Init(&argc, &argv);
    const char *call = argc > 1 ? argv[1] : "";
    int rank;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    if (strcmp(call, "iallreduce") == 0) {
        MPI_Iallreduce(device, device + 1, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    } else if (strcmp(call, "pack") == 0) {
        MPI_Pack(host, 1, MPI_INT, device, sizeof host, &(int){0}, MPI_COMM_WORLD);
    } else if (strcmp(call, "pack_external") == 0) {
        MPI_Pack_external("external32", device, 1, MPI_INT, host, sizeof host, &(MPI_Aint){0});
    } else if (strcmp(call, "bsend") == 0) {
        MPI_Buffer_attach(device, 4 * sizeof host);
        MPI_Bsend(host, COUNT, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
        MPI_Recv(host, COUNT, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (strcmp(call, "replace_self") == 0) {
        MPI_Sendrecv_replace(device, COUNT, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    } else if (strcmp(call, "bcast_vector") == 0) {
        MPI_Datatype vector;
        MPI_Type_vector(2, 1, 2, MPI_INT, &vector);
        MPI_Type_commit(&vector);
        MPI_Bcast(device, 1, vector, 0, MPI_COMM_WORLD);
    } else if (strcmp(call, "mrecv") == 0) {
        MPI_Message message;
        MPI_Isend(host, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
        MPI_Mprobe(1 - rank, 0, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(device, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
    } else if (strcmp(call, "read_all") == 0) {
        read_all(device, rank);
    } else if (strcmp(call, "put") == 0 || strncmp(call, "accumulate", 10) == 0) {
        one_sided(call, device, rank);
    } else {
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("%s returned, as expected\n", call);
    MPI_Finalize();
    return 0;
}
