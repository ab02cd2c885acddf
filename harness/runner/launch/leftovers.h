/* A rank that is killed cannot remove its shared memory, and MPICH's launcher does not either. */
#pragma once

#include <sys/types.h>
#include <time.h>

/* Unlinks the files in /dev/shm that a process has mapped, if this user made them after `since`. */
void unlink_shared_memory(pid_t pid, struct timespec since);
