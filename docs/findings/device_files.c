/* 2 ranks, CUDA. One file access, named by the argument, with a buffer in device memory. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *call = argc > 1 ? argv[1] : "";
    void *device;
    cudaMalloc(&device, 64);
    MPI_Init(&argc, &argv);
    MPI_File file;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Datatype vector;
    MPI_Type_vector(2, 1, 2, MPI_INT, &vector);
    MPI_Type_commit(&vector);
    MPI_File_open(MPI_COMM_WORLD, "device_files.tmp",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    MPI_File_write_at_all(file, 0, (int[]){1, 2}, 2, MPI_INT, MPI_STATUS_IGNORE);

    if (strcmp(call, "write") == 0)
        MPI_File_write(file, device, 1, MPI_INT, MPI_STATUS_IGNORE);
    else if (strcmp(call, "write_vector") == 0)
        MPI_File_write(file, device, 1, vector, MPI_STATUS_IGNORE);
    else if (strcmp(call, "iread") == 0)
        MPI_File_iread(file, device, 1, MPI_INT, &request);
    else if (strcmp(call, "read_ordered") == 0)
        MPI_File_read_ordered(file, device, 1, MPI_INT, MPI_STATUS_IGNORE);
    else
        MPI_Abort(MPI_COMM_WORLD, 2);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("%s returned, as expected\n", call);
    MPI_File_close(&file);
    MPI_Finalize();
    return 0;
}
