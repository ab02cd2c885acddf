/* 2 ranks, MPI 4. A file is opened in a process that uses sessions alone. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_File file;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "file", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    int code = MPI_File_open(comm, "session_file.tmp", mode, MPI_INFO_NULL, &file);
    printf("MPI_File_open returned %d; expected 0\n", code);
    if (code == MPI_SUCCESS)
        MPI_File_close(&file);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
}
