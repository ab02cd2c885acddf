/* All threads of a rank share its window. One opens and closes the epoch, and the others use it. */
#include "contest.h"
#include "gpu/gpu.h"

#include <pthread.h>

#define THREADS 3
#define TICKETS 64

struct worker {
    pthread_t thread;
    const struct stage *stage;
    pthread_barrier_t *start;
    const char *one;
    char *tickets;
    int code;
};

static void *take_tickets(void *argument)
{
    struct worker *w = argument;
    need_memory(gpu ? gpu->attach_thread() : NULL);
    pthread_barrier_wait(w->start);
    for (int i = 0; i < TICKETS && w->code == MPI_SUCCESS; i++)
        w->code = MPI_Fetch_and_op(w->one, w->tickets + i * sizeof(int), MPI_INT, 0,
                                   at(w->stage, 0, 0), MPI_SUM, w->stage->win);
    if (w->code == MPI_SUCCESS && w->stage->window.epoch == EPOCH_LOCK_ALL)
        w->code = MPI_Win_flush(0, w->stage->win);
    return NULL;
}

static void run_threads(const struct stage *stage, const struct buffer *one,
                        const struct buffer *tickets)
{
    struct worker workers[THREADS];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] =
            (struct worker){0, stage, &start, one->data, tickets->data + i * TICKETS * sizeof(int)};
        if (pthread_create(&workers[i].thread, NULL, take_tickets, &workers[i]))
            trial_abandon("cannot start a thread");
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        trial_check(workers[i].code, "MPI_Fetch_and_op or MPI_Win_flush on a thread");
    }
    pthread_barrier_destroy(&start);
}

static void threads_share_epoch(const struct trial *trial)
{
    (void)trial;
    struct stage *stage =
        stage_window(sizeof(int), chosen("epoch", "fence") ? EPOCH_FENCE : EPOCH_LOCK_ALL);
    struct buffer *one = zeros("origin_addr", sizeof(int));
    struct buffer *tickets = zeros("result_addr", THREADS * TICKETS * sizeof(int));
    *(int *)one->image = 1;
    upload(one);
    open_epoch(stage);
    run_threads(stage, one, tickets);
    close_epoch(stage);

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
    check_histories(histories, THREADS, *(const int *)contents(stage->memory));
    trial_measure("overlap", (double)overlap);
}

static bool locks_unless_fenced(struct test_case *test)
{
    test->optional &= *choice_of(test, "epoch") != 'f';
    return true;
}

STUDY("basics", "RMA-11", threads_share_epoch, {AXIS("epoch", "fence", "lock_all"), EACH_FLAVOR},
      .locks = true, .threads = true, .admit = locks_unless_fenced);
