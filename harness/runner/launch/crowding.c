#include "crowding.h"

#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SLICE_NANOSECONDS 100000

void shorten_time_slices(void)
{
    /* The kernel's struct sched_attr, which glibc declares only from 2.41 on. */
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes = {sizeof attributes, SCHED_OTHER, .nice = getpriority(PRIO_PROCESS, 0),
                    .runtime = SLICE_NANOSECONDS};
    if (sched_getscheduler(0) == SCHED_OTHER)
        syscall(SYS_sched_setattr, 0, &attributes, 0);
}

static _Noreturn void *wake_often(void *unused)
{
    (void)unused;
    shorten_time_slices();
    for (;;)
        nanosleep(&(struct timespec){.tv_nsec = SLICE_NANOSECONDS}, NULL);
}

void keep_scheduler_busy(void)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    for (int core = 0; core < CPU_SETSIZE; core++) {
        pthread_t thread;
        if (!CPU_ISSET(core, &cores) || pthread_create(&thread, NULL, wake_often, NULL) != 0)
            continue;
        cpu_set_t own;
        CPU_ZERO(&own);
        CPU_SET(core, &own);
        pthread_setaffinity_np(thread, sizeof own, &own);
    }
}
