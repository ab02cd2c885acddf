#include "worker.h"

#include <stdlib.h>

static struct resource {
    void (*release)(void *resource);
    void *pointer;
} * resources;
static size_t count, capacity;

void test_defer(void (*release)(void *resource), void *resource)
{
    if (count == capacity)
        resources = grown(resources, capacity++, sizeof *resources);
    resources[count++] = (struct resource){release, resource};
}

void *auto_free(void *memory)
{
    test_defer(free, memory);
    return memory;
}

void *test_allocate(size_t size)
{
    return auto_free(must_allocate(size));
}

size_t resources_mark(void)
{
    return count;
}

void resources_release(size_t mark)
{
    while (count > mark) {
        struct resource last = resources[--count];
        last.release(last.pointer);
    }
}

void resources_forget(void)
{
    count = 0;
}
