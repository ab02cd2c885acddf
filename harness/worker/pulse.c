/*
 * Tells a slow step from one that hangs. A waiting rank spins, so its use of the CPU says nothing.
 * A rank moves if its calls return, if it touches new pages, or if the software GPU copies for it.
 */
#include "harness/protocol/frame.h"
#include "worker.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define MICROSECONDS_BETWEEN_LOOKS 50000

static _Atomic size_t running_step;
static _Atomic uint64_t calls;

void pulse_begin_step(size_t step)
{
    running_step = step;
}

void pulse_note_call(void)
{
    calls++;
}

static uint64_t work_so_far(const struct emulator_control *emulator)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return calls + (uint64_t)(usage.ru_minflt + usage.ru_majflt) +
           (emulator ? emulator->counts().copies : 0);
}

static _Noreturn void *look_often(void *emulator)
{
    size_t step = SIZE_MAX;
    for (uint64_t work = 0;; usleep(MICROSECONDS_BETWEEN_LOOKS)) {
        size_t step_before = step;
        uint64_t work_before = work;
        step = running_step;
        work = work_so_far(emulator);
        if (step == step_before && work != work_before) {
            char number[24];
            snprintf(number, sizeof number, "%zu", step);
            frame_send("moving", number, "");
        }
    }
}

/* The thread calls neither MPI nor the GPU's runtime, and takes no signal. */
void pulse_start(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_create(&(pthread_t){0}, NULL, look_often, (void *)gpu_emulator());
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
