/*
 * The ranks share no clock, so each bound comes from cause and effect. The target leaves after it
 * has the origin's word, so it cannot be back until `seconds` after that was sent. The origin
 * starts a while after the target's answer, and the target measures whether it had left by then.
 */
#include "absence.h"

#include "fixture.h"
#include "harness/base/clock.h"

#include <signal.h>
#include <time.h>

#define ATTEMPTS 6
#define SHARE_TO_LEAVE 0.2
#define SHARE_TO_START 0.5

enum { COMPLETED = 1 << 0, STARTED_LATE = 1 << 1, LEFT_LATE = 1 << 2 };

static void on_continue(int number)
{
    (void)number;
}

/* A timer of the kernel's continues the process, whatever becomes of the runner or the origin. */
static timer_t continue_after(double seconds)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT};
    struct timespec period = {(time_t)seconds, (long)(1e9 * seconds) % 1000000000};
    timer_t timer;
    /* Linux stops repeating a signal that nothing handles. */
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = on_continue, .sa_flags = SA_RESTART},
              NULL);
    /* It repeats, in case the first signal comes before the stop. */
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) ||
        timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL))
        test_abandon("cannot set a timer");
    return timer;
}

static unsigned go_away(enum absence absence, double seconds, MPI_Comm comm)
{
    PMPI_Recv(NULL, 0, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
    double start = seconds_now();
    PMPI_Send(NULL, 0, MPI_BYTE, 0, 0, comm);
    timer_t timer = continue_after(seconds);
    bool late = seconds_now() - start > SHARE_TO_LEAVE * seconds / 2;
    if (absence == STOPPED)
        raise(SIGSTOP);
    else
        pause_for(seconds);
    timer_delete(timer);
    return late ? LEFT_LATE : 0;
}

static unsigned operate(double seconds, MPI_Comm comm, void (*operation)(void *), void *context)
{
    double start = seconds_now();
    PMPI_Sendrecv(NULL, 0, MPI_BYTE, 1, 0, NULL, 0, MPI_BYTE, 1, 0, comm, MPI_STATUS_IGNORE);
    pause_for(SHARE_TO_LEAVE * seconds);
    bool late = seconds_now() - start > SHARE_TO_START * seconds;
    operation(context);
    return seconds_now() - start < seconds ? COMPLETED : late ? STARTED_LATE : 0;
}

bool completes_during(enum absence absence, double seconds, void (*operation)(void *),
                      void *context)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++, seconds *= 2) {
        ranks_barrier();
        unsigned seen =
            ranks_or(current.rank == 0 ? operate(seconds, current.comm, operation, context)
                                       : go_away(absence, seconds, current.comm));
        if (!(seen & (STARTED_LATE | LEFT_LATE)))
            return seen == COMPLETED;
    }
    test_fail(OUTCOME_INCONCLUSIVE, "the machine is too busy to time the target's absence");
    return false;
}
