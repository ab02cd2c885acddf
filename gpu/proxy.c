/* Lets a thread use `gpu` without ever calling the GPU's runtime: another makes the calls. */
#include "gpu.h"

#include <pthread.h>
#include <semaphore.h>

static const struct gpu_backend *real;
static sem_t asked, answered;
static struct {
    enum { ALLOCATE, RELEASE, COPY, RESTRICTOR_OF, LASTING_FAULT, FINISH } operation;
    enum gpu_allocator allocator;
    size_t size;
    void *memory;
    const void *source;
    const char *answer;
} request;

static void take(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static const char *ask(int operation, enum gpu_allocator allocator, size_t size, void *memory,
                       const void *source)
{
    request = (__typeof__(request)){operation, allocator, size, memory, source};
    sem_post(&asked);
    take(&answered);
    return request.answer;
}

static const char *allocate(enum gpu_allocator allocator, size_t size, void **memory)
{
    return ask(ALLOCATE, allocator, size, memory, NULL);
}

static const char *release(enum gpu_allocator allocator, size_t size, void *memory)
{
    return ask(RELEASE, allocator, size, memory, NULL);
}

static const char *copy(void *to, const void *from, size_t size)
{
    return ask(COPY, 0, size, to, from);
}

static const char *restrictor_of(const void *address)
{
    return ask(RESTRICTOR_OF, 0, 0, NULL, address);
}

static const char *lasting_fault(void)
{
    return ask(LASTING_FAULT, 0, 0, NULL, NULL);
}

static const char *answer(void)
{
    switch (request.operation) {
    case ALLOCATE: return real->allocate(request.allocator, request.size, request.memory);
    case RELEASE: return real->release(request.allocator, request.size, request.memory);
    case COPY: return real->copy(request.memory, request.source, request.size);
    case RESTRICTOR_OF: return real->restrictor_of(request.source);
    case LASTING_FAULT: return real->lasting_fault();
    default: return NULL;
    }
}

struct work {
    void *(*function)(void *);
    void *argument;
};

static void *work_and_finish(void *what)
{
    const struct work *work = what;
    work->function(work->argument);
    ask(FINISH, 0, 0, NULL, NULL);
    return NULL;
}

bool gpu_run_on_bare_thread(void *(*function)(void *), void *argument)
{
    static struct gpu_backend proxy;
    real = gpu;
    if (real) {
        proxy = *real;
        proxy.allocate = allocate;
        proxy.release = release;
        proxy.copy = copy;
        proxy.restrictor_of = restrictor_of;
        proxy.lasting_fault = lasting_fault;
        gpu = &proxy;
    }
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    pthread_t thread;
    struct work work = {function, argument};
    bool started = pthread_create(&thread, NULL, work_and_finish, &work) == 0;
    for (bool finished = !started; !finished; sem_post(&answered)) {
        take(&asked);
        finished = request.operation == FINISH;
        request.answer = real ? answer() : NULL;
    }
    bool joined = started && pthread_join(thread, NULL) == 0;
    gpu = real;
    return joined;
}
