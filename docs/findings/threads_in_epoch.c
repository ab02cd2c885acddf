/* 2 ranks. Three threads of each add to a counter on rank 0, in one fence epoch. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

#define THREADS 3
#define ADDS 64

static MPI_Win win;
static pthread_barrier_t start;

static void *add(void *old_values)
{
    static const int one = 1;
    pthread_barrier_wait(&start);
    for (int i = 0; i < ADDS; i++)
        MPI_Fetch_and_op(&one, (int *)old_values + i, MPI_INT, 0, 0, MPI_SUM, win);
    return NULL;
}

int main(void)
{
    static int old_values[THREADS][ADDS];
    int provided;
    int *counter;
    pthread_barrier_init(&start, NULL, THREADS);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
    for (int round = 0; round < 100 && provided == MPI_THREAD_MULTIPLE; round++) {
        pthread_t threads[THREADS];
        MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &counter, &win);
        *counter = 0;
        MPI_Win_fence(0, win);
        for (int i = 0; i < THREADS; i++)
            pthread_create(&threads[i], NULL, add, old_values[i]);
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        MPI_Win_fence(0, win);
        MPI_Win_free(&win);
    }
    puts("all rounds ended, as expected");
    MPI_Finalize();
}
