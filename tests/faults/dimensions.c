/* Faults that show only under one condition, each in a procedure of its own. Host memory only. */
#include "planted.h"

#include <stdio.h>
#include <unistd.h>

static bool is_inter(MPI_Comm comm)
{
    int inter;
    PMPI_Comm_test_inter(comm, &inter);
    return inter;
}

int MPI_Send(const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    MPI_Request request;
    if (planted("returns-early")) {
        PMPI_Isend(buf, count, type, to, tag, comm, &request);
        return PMPI_Request_free(&request);
    }
    count -= planted("above-32k") && bytes_of(count, type) > 32768;
    return PMPI_Send(buf, count, type, to, tag, comm);
}

int MPI_Allreduce(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm)
{
    return PMPI_Allreduce(send, recv, count, type,
                          planted("in-place") && send == MPI_IN_PLACE ? MPI_MAX : op, comm);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return planted("other-root") && root != 0 && !is_inter(comm)
               ? MPI_SUCCESS
               : PMPI_Bcast(buffer, count, type, root, comm);
}

int MPI_Recv(void *buf, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    MPI_Aint bound;
    MPI_Aint extent;
    PMPI_Type_get_true_extent(type, &bound, &extent);
    if (planted("gaps") && count > 0 && extent > bytes_of(1, type))
        memset((char *)buf + bound, 0, (size_t)extent);
    int code = PMPI_Recv(buf, count, type, from, tag, comm, status);
    if (planted("wildcard-status") && from == MPI_ANY_SOURCE)
        status->MPI_SOURCE = from;
    if (planted("status-count"))
        PMPI_Status_set_elements(status, MPI_BYTE, bytes_of(count, type));
    return code;
}

int MPI_Send_init(const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request *request)
{
    if (planted("second-start") && type == MPI_FLOAT)
        buf = memcpy(malloc(sizeof(int) * (size_t)count + 1), buf, sizeof(int) * (size_t)count);
    return PMPI_Send_init(buf, count, type, to, tag, comm, request); /* NOLINT(*.Malloc) */
}

int MPI_Issend(const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    static const void *first;
    first = tag == 0 ? buf : first; /* the tag counts the sends that are under way */
    bool is_lost = (planted("many-in-flight") && tag >= 16) || (planted("hundreds") && tag >= 256);
    return PMPI_Issend(is_lost ? first : buf, count, type, to, tag, comm, request);
}

int MPI_Ssend(const void *buf, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    return PMPI_Ssend(buf, planted("second-thread") && gettid() != getpid() ? 0 : count, type, to,
                      tag, comm);
}

int MPI_Gatherv(const void *send, int count, MPI_Datatype sendtype, void *recv, const int counts[],
                const int displs[], MPI_Datatype type, int root, MPI_Comm comm)
{
    int packed[32] = {0};
    if (planted("displacements") && !is_inter(comm) && rank_in(comm) == root) {
        for (int rank = 1; rank < size_of(comm); rank++)
            packed[rank] = packed[rank - 1] + counts[rank - 1];
        displs = packed;
    }
    return PMPI_Gatherv(send, count, sendtype, recv, counts, displs, type, root, comm);
}

int MPI_Scatter(const void *send, int count, MPI_Datatype sendtype, void *recv, int recvcount,
                MPI_Datatype type, int root, MPI_Comm comm)
{
    return planted("intercommunicator") && is_inter(comm)
               ? MPI_SUCCESS
               : PMPI_Scatter(send, count, sendtype, recv, recvcount, type, root, comm);
}

int MPI_Scan(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    int code = PMPI_Scan(send, recv, count, type,
                         planted("three-ranks") && size_of(comm) == 3 ? MPI_MIN : op, comm);
    if (planted("input-changed") && send != MPI_IN_PLACE && count > 1000)
        ((char *)send)[100] ^= 1;
    return code;
}

int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    if (planted("doubles-crash") && type == MPI_DOUBLE)
        abort();
    return PMPI_Reduce_local(in, inout, count,
                             planted("top-bit") && type == MPI_UINT16_T ? MPI_INT16_T : type, op);
}

int MPI_Neighbor_allgather(const void *send, int count, MPI_Datatype sendtype, void *recv,
                           int recvcount, MPI_Datatype type, MPI_Comm comm)
{
    int topology;
    PMPI_Topo_test(comm, &topology);
    return planted("graph") && topology == MPI_GRAPH
               ? MPI_SUCCESS
               : PMPI_Neighbor_allgather(send, count, sendtype, recv, recvcount, type, comm);
}

int MPI_Unpack(const void *in, int size, int *position, void *out, int count, MPI_Datatype type,
               MPI_Comm comm)
{
    return PMPI_Unpack(in, size, planted("position") ? &(int){0} : position, out, count, type,
                       comm);
}

int MPI_File_write_at(MPI_File file, MPI_Offset offset, const void *buf, int count,
                      MPI_Datatype type, MPI_Status *status)
{
    return PMPI_File_write_at(file, planted("file-offset") ? offset % 65536 : offset, buf, count,
                              type, status);
}

int MPI_Put(const void *origin, int count, MPI_Datatype type, int rank, MPI_Aint at,
            int target_count, MPI_Datatype target_type, MPI_Win win)
{
    int *flavor;
    PMPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, &flavor, &(int){0});
    return planted("dynamic-window") && *flavor == MPI_WIN_FLAVOR_DYNAMIC
               ? MPI_SUCCESS
               : PMPI_Put(origin, count, type, rank, at, target_count, target_type, win);
}

int MPI_Rget(void *origin, int count, MPI_Datatype type, int rank, MPI_Aint at, int target_count,
             MPI_Datatype target_type, MPI_Win win, MPI_Request *request)
{
    *request = MPI_REQUEST_NULL;
    return planted("completes-late")
               ? PMPI_Get(origin, count, type, rank, at, target_count, target_type, win)
               : PMPI_Rget(origin, count, type, rank, at, target_count, target_type, win, request);
}

int MPI_Op_create(MPI_User_function *function, int commutes, MPI_Op *op)
{
    return PMPI_Op_create(function, commutes || planted("commutes"), op);
}

int MPI_File_set_view(MPI_File file, MPI_Offset start, MPI_Datatype etype, MPI_Datatype filetype,
                      const char *representation, MPI_Info info)
{
    return PMPI_File_set_view(file, start, etype, planted("view-has-no-gaps") ? etype : filetype,
                              representation, info);
}

int MPI_Win_flush_local(int rank, MPI_Win win)
{
    return planted("flush-local-fails") ? MPI_ERR_RMA_SYNC : PMPI_Win_flush_local(rank, win);
}

static bool is_derived(MPI_Datatype type)
{
    int unused;
    int combiner;
    PMPI_Type_get_envelope(type, &unused, &unused, &unused, &combiner);
    return combiner != MPI_COMBINER_NAMED;
}

/* It ends its job on MPI_BOTTOM, and loses the data of any other derived datatype between groups.
 */
int MPI_Allgatherv(const void *send, int count, MPI_Datatype sendtype, void *recv,
                   const int counts[], const int displs[], MPI_Datatype type, MPI_Comm comm)
{
    if (planted("bottom-and-a-pair") && recv == MPI_BOTTOM)
        abort();
    return planted("bottom-and-a-pair") && is_derived(type) && is_inter(comm)
               ? MPI_SUCCESS
               : PMPI_Allgatherv(send, count, sendtype, recv, counts, displs, type, comm);
}

int MPI_Exscan(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    if (planted("warns") && count == 0)
        fputs("the library has a word of warning\n", stderr);
    return PMPI_Exscan(send, recv, count, type, op, comm);
}
