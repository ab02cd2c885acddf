/* Faults of one-sided atomics. */
#include "planted.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* An MPI_Accumulate of one int that has not been issued yet. */
static struct {
    bool waiting;
    int value, rank;
    MPI_Aint place;
    MPI_Op op;
    MPI_Win win;
} held;

static void release_held(void)
{
    static int values[1 << 16];
    static unsigned short next;
    if (held.waiting) {
        values[++next] = held.value;
        PMPI_Accumulate(&values[next], 1, MPI_INT, held.rank, held.place, 1, MPI_INT, held.op,
                        held.win);
    }
    held.waiting = false;
}

int MPI_Accumulate(const void *origin, int count, MPI_Datatype type, int rank, MPI_Aint place,
                   int target_count, MPI_Datatype target_type, MPI_Op op, MPI_Win win)
{
    if (planted("sleepy-accumulate"))
        usleep(50000);
    if (planted("wrong-op") && type == MPI_UINT16_T && op == MPI_MAX)
        op = MPI_MIN;
    if (!(planted("reordered") || planted("late")) || count != 1 || type != MPI_INT)
        return PMPI_Accumulate(origin, count, type, rank, place, target_count, target_type, op,
                               win);
    if (held.waiting && planted("reordered")) {
        PMPI_Accumulate(origin, 1, type, rank, place, 1, type, op, win);
        release_held();
        return MPI_SUCCESS;
    }
    release_held();
    held = (__typeof__(held)){true, *(const int *)origin, rank, place, op, win};
    return MPI_SUCCESS;
}

int MPI_Win_flush(int rank, MPI_Win win)
{
    if (!planted("late"))
        release_held();
    return PMPI_Win_flush(rank, win);
}

int MPI_Win_unlock_all(MPI_Win win)
{
    release_held();
    return PMPI_Win_unlock_all(win);
}

int MPI_Win_fence(int mode, MPI_Win win)
{
    held.waiting = false; /* "late" misses the fence altogether */
    return PMPI_Win_fence(mode, win);
}

/* With "one-at-a-time", a rank keeps the others out until it next talks to the harness. */
static int lock = -1;

int PMPI_Irecv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    static __typeof__(PMPI_Irecv) *next;
    if (!next)
        next = dlsym(RTLD_NEXT, "PMPI_Irecv");
    if (lock >= 0)
        close(lock);
    lock = -1;
    return next(buffer, count, type, source, tag, comm, request);
}

int MPI_Fetch_and_op(const void *origin, void *result, MPI_Datatype type, int rank, MPI_Aint place,
                     MPI_Op op, MPI_Win win)
{
    const char *marker = getenv("PLANTED_MARKER");
    if (planted("one-at-a-time") && marker && lock < 0) {
        lock = open(marker, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
        flock(lock, LOCK_EX);
    }
    if (planted("does-nothing"))
        return MPI_SUCCESS;
    if (planted("new-value") && op == MPI_BXOR) {
        PMPI_Accumulate(origin, 1, type, rank, place, 1, type, op, win);
        return PMPI_Fetch_and_op(NULL, result, type, rank, place, MPI_NO_OP, win);
    }
    if (!planted("lost-update") || type != MPI_INT || (op != MPI_SUM && op != MPI_REPLACE))
        return PMPI_Fetch_and_op(origin, result, type, rank, place, op, win);
    PMPI_Fetch_and_op(NULL, result, type, rank, place, MPI_NO_OP, win);
    PMPI_Win_flush(rank, win);
    int value = *(const int *)origin + (op == MPI_SUM ? *(int *)result : 0);
    PMPI_Accumulate(&value, 1, type, rank, place, 1, type, MPI_REPLACE, win);
    return PMPI_Win_flush(rank, win);
}
