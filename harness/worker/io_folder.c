/*
 * The folder of the file cases. They work inside it and give MPI a bare name, as a library may
 * read a path in its own way: ROMIO takes what precedes a colon for a type of file system.
 */
#include "worker.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static int earlier_folder = -1;

void enter_io_folder(void)
{
    if (earlier_folder >= 0)
        return;
    earlier_folder = open(".", O_PATH | O_CLOEXEC);
    if (chdir(current.io_dir) != 0)
        test_abandon("cannot enter the folder for I/O cases (see --io-dir): %s", strerror(errno));
}

void leave_io_folder(void)
{
    if (earlier_folder >= 0 && fchdir(earlier_folder) == 0) {
        close(earlier_folder);
        earlier_folder = -1;
    }
}
