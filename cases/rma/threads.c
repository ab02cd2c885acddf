/* All threads of a rank share its window. One opens and closes the epoch, and the others use it. */
#include "counter.h"
#include "gpu/gpu.h"

#include <pthread.h>

#define THREADS 3
#define TICKETS 64

struct worker {
    pthread_t thread;
    const struct window_fixture *fixture;
    pthread_barrier_t *start;
    const char *one;
    char *tickets;
    int code;
};

static void *take_tickets(void *argument)
{
    struct worker *w = argument;
    abandon_on(gpu_attach_thread());
    pthread_barrier_wait(w->start);
    for (int i = 0; i < TICKETS && w->code == MPI_SUCCESS; i++)
        w->code = MPI_Fetch_and_op(w->one, w->tickets + i * sizeof(int), MPI_INT, 0,
                                   at(w->fixture, 0, 0), MPI_SUM, w->fixture->win);
    if (w->code == MPI_SUCCESS && w->fixture->window.epoch == EPOCH_LOCK_ALL)
        w->code = MPI_Win_flush(0, w->fixture->win);
    return NULL;
}

static void run_threads(const struct window_fixture *fixture, const struct buffer *one,
                        const struct buffer *tickets)
{
    struct worker workers[THREADS];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){0, fixture, &start, one->data,
                                     tickets->data + i * TICKETS * sizeof(int)};
        if (pthread_create(&workers[i].thread, NULL, take_tickets, &workers[i]))
            test_abandon("cannot start a thread");
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        test_check(workers[i].code, "MPI_Fetch_and_op or MPI_Win_flush on a thread");
    }
    pthread_barrier_destroy(&start);
}

static void threads_share_epoch(void)
{
    struct window_fixture *fixture =
        create_window(sizeof(int), chosen("epoch", "fence") ? EPOCH_FENCE : EPOCH_LOCK_ALL);
    struct buffer *one = zeros("origin_addr", sizeof(int));
    struct buffer *tickets = zeros("result_addr", THREADS * TICKETS * sizeof(int));
    *(int *)one->image = 1;
    upload(one);
    open_epoch(fixture);
    run_threads(fixture, one, tickets);
    close_epoch(fixture);

    const int *taken = contents(tickets);
    struct event events[THREADS][TICKETS];
    struct history histories[THREADS];
    size_t overlap = 0;
    for (size_t thread = 0; thread < THREADS; thread++) {
        for (size_t i = 0; i < TICKETS; i++)
            events[thread][i] =
                (struct event){taken[thread * TICKETS + i], .adds = true, .follows = true};
        histories[thread] = (struct history){events[thread], TICKETS};
        overlap += history_overlap(&histories[thread]);
    }
    check_histories(histories, THREADS, *(const int *)contents(fixture->memory));
    test_measure("overlap", (double)overlap);
}

static bool locks_unless_fenced(struct test_case *test)
{
    test->optional &= *choice_of(test, "epoch") != 'f';
    return true;
}

TEST("rma/basics", "RMA-11", threads_share_epoch,
     {HOST_AND_DEVICE, AXIS("epoch", "fence", "lock_all"), EACH_FLAVOR_LOCKED}, .threads = true,
     .runs_alone = true, .admit = locks_unless_fenced);
