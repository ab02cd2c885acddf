/* 2 ranks, MPI 4. The argument names what to show: see main(). */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define KINDS "mpi_memory_alloc_kinds"
#define ASSERT "mpi_assert_memory_alloc_kinds"

static MPI_Info with(const char *key, const char *value)
{
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    return info;
}

static void show(MPI_Info info, const char *key, const char *expected)
{
    char value[MPI_MAX_INFO_VAL + 1];
    int found;
    MPI_Info_get_string(info, key, &(int){sizeof value}, value, &found);
    printf("%s: %s; expected %s\n", key, found ? value : "(absent)", expected);
}

static void show_comm(MPI_Comm comm, const char *key, const char *expected)
{
    MPI_Info info;
    MPI_Comm_get_info(comm, &info);
    show(info, key, expected);
}

static void show_session(MPI_Info info, const char *expected)
{
    MPI_Session session;
    MPI_Session_init(info, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Session_get_info(session, &info);
    show(info, KINDS, expected);
    MPI_Session_finalize(&session);
}

static MPI_Comm dup_with(const char *key, const char *value)
{
    MPI_Comm comm;
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, with(key, value), &comm);
    return comm;
}

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "";
    MPI_Init(&argc, &argv);
    MPI_Comm comm;
    MPI_Comm_get_parent(&comm);
    if (comm != MPI_COMM_NULL) {
        MPI_Comm_disconnect(&comm);
    } else if (strcmp(what, "spaces") == 0) {
        show_session(with(KINDS, "system, mpi:alloc_mem"), "mpi:alloc_mem in it");
    } else if (strcmp(what, "default") == 0) {
        show_comm(MPI_COMM_WORLD, KINDS, "at least mpi,system");
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        show_comm(comm, KINDS, "the same");
        show_session(MPI_INFO_NULL, "at least mpi,system");
    } else if (strcmp(what, "invented") == 0) {
        show_session(with(KINDS, "no_such_kind"), "no no_such_kind");
    } else if (strcmp(what, "unknown") == 0) {
        for (int round = 0; round < 100; round++)
            show_session(with(KINDS, "system,mpikinds_unknown"), "system in it, and no crash");
    } else if (strcmp(what, "file") == 0) {
        MPI_File file;
        MPI_Info info;
        MPI_File_open(MPI_COMM_WORLD, "kind_keys.tmp",
                      MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                      &file);
        MPI_File_get_info(file, &info);
        show(info, KINDS, "the value of MPI_COMM_WORLD");
        MPI_File_close(&file);
    } else if (strcmp(what, "dup") == 0) {
        MPI_Comm_dup(dup_with(ASSERT, "system"), &comm);
        show_comm(comm, ASSERT, "(absent)");
        /* Launch the rest with -memory-alloc-kinds system,mpi:win_allocate. */
    } else if (strcmp(what, "launched") == 0) {
        show_session(MPI_INFO_NULL, "mpi:win_allocate in it");
        show_session(with("thread_level", "MPI_THREAD_SINGLE"), "mpi:win_allocate in it");
    } else if (strcmp(what, "override") == 0) {
        show_comm(dup_with(KINDS, "no_such_kind"), KINDS, "the value of MPI_COMM_WORLD");
    } else if (strcmp(what, "spaced_assertion") == 0) {
        show_comm(dup_with(ASSERT, "system,mpi:alloc_mem"), KINDS, "anything");
        show_comm(dup_with(ASSERT, "system, mpi:alloc_mem"), KINDS, "the same");
    } else if (strcmp(what, "spawn") == 0) {
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &comm,
                       &(int){0});
        show_comm(comm, KINDS, "the value of MPI_COMM_WORLD");
        MPI_Comm_disconnect(&comm);
    }
    MPI_Finalize();
}
