#include "leftovers.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An older file belongs to something that outlives the job, such as a daemon. */
static bool is_new_and_ours(const char *path, struct timespec since)
{
    struct statx status;
    if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BTIME | STATX_UID, &status) != 0 ||
        !(status.stx_mask & STATX_BTIME) || status.stx_uid != geteuid())
        return false;
    return status.stx_btime.tv_sec > since.tv_sec ||
           (status.stx_btime.tv_sec == since.tv_sec && status.stx_btime.tv_nsec > since.tv_nsec);
}

void unlink_shared_memory(pid_t pid, struct timespec since)
{
    char line[1024];
    snprintf(line, sizeof line, "/proc/%d/maps", pid);
    FILE *maps = fopen(line, "re");
    if (!maps)
        return;
    while (fgets(line, sizeof line, maps)) {
        line[strcspn(line, "\n")] = '\0';
        const char *path = strstr(line, " /dev/shm/");
        if (path && strstr(line, " rw-s ") && is_new_and_ours(path + 1, since))
            unlink(path + 1);
    }
    fclose(maps);
}
