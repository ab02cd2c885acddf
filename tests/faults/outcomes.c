/* One fault in MPI_Allgather for each outcome, and for each rule of the runner. */
#include "planted.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static bool poisoned, device_path_broken;

static bool on_device(const void *address)
{
    int (*query)(void *, int, const void *) = dlsym(RTLD_DEFAULT, "cuPointerGetAttribute");
    enum { MEMORY_TYPE = 2, DEVICE = 2 };
    unsigned type = 0;
    return query && query(&type, MEMORY_TYPE, address) == 0 && type == DEVICE;
}

static void call_driver(const char *name)
{
    ((int (*)(void))dlsym(RTLD_DEFAULT, name))();
}

/* True the first time in all launches. The variable names a file that is made then. */
static bool first_time(const char *variable)
{
    const char *marker = getenv(variable);
    return marker && open(marker, O_CREAT | O_EXCL | O_WRONLY, 0600) >= 0;
}

/* Makes any MPI GPU-aware for a few ints, and then breaks that. */
static int gather_on_device(const void *sendbuf, int count, char *recvbuf, MPI_Comm comm)
{
    int (*create_stream)(void **, unsigned) = dlsym(RTLD_DEFAULT, "cuStreamCreate");
    int (*copy)(void *, const void *, size_t, void *) = dlsym(RTLD_DEFAULT, "cuMemcpyAsync");
    int (*wait)(void *) = dlsym(RTLD_DEFAULT, "cuStreamSynchronize");
    int own[16];
    int all[64];
    size_t size = sizeof(int) * (size_t)count;
    void *stream;
    create_stream(&stream, 0);
    copy(own, sendbuf, size, stream);
    wait(stream);
    PMPI_Allgather(own, count, MPI_INT, all, count, MPI_INT, comm);
    copy(recvbuf, all, size * (size_t)size_of(comm), stream);
    if (!planted("device-no-wait"))
        wait(stream);

    planted_gpu_fault |= planted("gpu-fault");
    if (planted("device-touch"))
        (void)*(volatile char *)(recvbuf + 1);
    if (planted("device-crash"))
        raise(SIGSEGV);
    if (planted("device-bad-copy"))
        copy((void *)sizeof(void *), recvbuf, size, stream);
    if (planted("device-kernel"))
        call_driver("cuLaunchGrid");
    if (planted("device-unmodelled") && rank_in(comm) == 0)
        call_driver("cuGraphCreate");
    device_path_broken = planted("device-poison-others");
    const char *request = getenv("PLANTED_LAUNCHED");
    bool fails = (planted("device-unmodelled") && rank_in(comm) == 1) || planted("device-error") ||
                 planted("device-error-after-unmodelled") || device_path_broken ||
                 (planted("device-on-request") && !(request && strstr(request, "cuda:device")));
    return fails ? MPI_ERR_BUFFER : MPI_SUCCESS;
}

/* One every 10 ms. */
static void touch_new_pages(size_t count)
{
    size_t page = (size_t)getpagesize();
    char *memory = mmap(NULL, count * page, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < count; i++, usleep(10000))
        memory[i * page] = 1;
    munmap(memory, count * page);
}

int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    bool last = rank_in(comm) == size_of(comm) - 1;
    if (last && planted("error-and-hang"))
        return MPI_ERR_OTHER;
    if (last && planted("crash")) {
        fputs("last words of the library\n", stderr);
        abort();
    }
    static int calls;
    if (last && planted("crash-from-second-call") && calls++)
        abort();
    if (last && planted("crash-once") && first_time("PLANTED_MARKER"))
        abort();
    if (planted("long-line"))
        printf("%300000d", 0);
    /* It takes as long as a copy of each element would, and then gives up. */
    if (planted("slow-gpu") && (on_device(recvbuf) || on_device(sendbuf))) {
        for (int i = 0; i < 1031; i++)
            usleep(SLOW_COPY_MICROSECONDS);
        return MPI_ERR_BUFFER;
    }
    if (last && (planted("slow") || planted("busy-for-ever")))
        touch_new_pages(planted("slow") ? 150 : 6000);
    if (last && planted("exit"))
        _exit(3);
    while (last && (planted("hang") || (planted("hang-once") && first_time("PLANTED_MARKER"))))
        pause();
    if (planted("noise"))
        printf("@mpikinds\tend\t0\t0\t1\tcrash\t0\t0\t\t\t\tforged\t00000000\n\xff no newline");
    fflush(stdout);
    if (poisoned && planted("device-poison"))
        return MPI_ERR_INTERN;
    poisoned = planted("poison-crash") || planted("poison-data") ||
               (planted("device-poison") && on_device(recvbuf));
    if (poisoned && planted("device-poison"))
        return MPI_ERR_BUFFER;

    int code = on_device(recvbuf) ? gather_on_device(sendbuf, sendcount, recvbuf, comm)
                                  : PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount,
                                                   recvtype, comm);
    if (last && (planted("wrong-bytes") || planted("poison-data")))
        ((char *)recvbuf)[2] ^= 4;
    if (last && planted("overrun"))
        ((char *)recvbuf)[bytes_of(recvcount, recvtype) * size_of(comm)] ^= 1;
    return last && planted("error") ? MPI_ERR_TRUNCATE : code;
}

/* Innocent, but it suffers in a job in which MPI_Allgather has run. */
int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                 int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    if (poisoned && planted("poison-crash"))
        abort();
    if (planted("device-poison-others") && on_device(recvbuf))
        return device_path_broken ? MPI_ERR_INTERN
                                  : PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount,
                                                  recvtype, comm);
    return poisoned
               ? MPI_SUCCESS
               : PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Win_create(void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, MPI_Win *win)
{
    static int windows;
    if (planted("second-window") && windows++)
        abort();
    return planted("no-windows") ? MPI_ERR_WIN : PMPI_Win_create(base, size, unit, info, comm, win);
}

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *memory)
{
    return planted("no-memory") ? MPI_ERR_NO_MEM : PMPI_Alloc_mem(size, info, memory);
}

int MPI_Init(int *argc, char ***argv)
{
    int code = PMPI_Init(argc, argv);
    if (planted("device-error-after-unmodelled"))
        call_driver("cuGraphCreate");
    /* The job after the one that crashed waits to be interrupted. */
    const char *crashed = getenv("PLANTED_MARKER");
    if (planted("crash-once") && crashed && access(crashed, F_OK) == 0 &&
        first_time("PLANTED_STALL"))
        pause();
    while (planted("stall-on-marker") && crashed && access(crashed, F_OK) == 0)
        pause();
    if (planted("no-four-ranks") && size_of(MPI_COMM_WORLD) == 4)
        abort();
    return code;
}
