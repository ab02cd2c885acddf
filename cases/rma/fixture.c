#include "fixture.h"

#include "kinds/grammar.h"

#include <errno.h>
#include <string.h>
#include <time.h>

static struct buffer *zeros_in(const char *name, const char *kind, size_t size, void *memory)
{
    struct buffer *buffer = test_buffer(name, allocator_for(kind, "default"), size, memory, 0);
    memset(buffer->image, 0, size);
    upload(buffer);
    return buffer;
}

struct buffer *zeros(const char *name, size_t size)
{
    return zeros_in(name, current.memory, size, NULL);
}

void upload(const struct buffer *buffer)
{
    abandon_on(buffer_upload(buffer));
}

const void *contents(const struct buffer *buffer)
{
    const char *actual;
    abandon_on(buffer_download(buffer, &actual));
    return memcpy(test_allocate(buffer->size), actual, buffer->size);
}

static const char *const *hints_named(const char *name)
{
    static const struct {
        const char *name, *hints[5];
    } sets[] = {
        {"same_op", {"accumulate_ops", "same_op"}},
        {"same_op_no_op", {"accumulate_ops", "same_op_no_op"}},
        {"granularity", {"mpi_accumulate_granularity", "8"}},
        /* A hint of one library's own: every operation is on one element. */
        {"single_intrinsic", {"acc_single_intrinsic", "true", "accumulate_ops", "same_op"}},
        {"unordered", {"accumulate_ordering", "none"}},
        {"rar", {"accumulate_ordering", "rar"}},
        {"raw", {"accumulate_ordering", "raw"}},
        {"war", {"accumulate_ordering", "war"}},
        {"waw", {"accumulate_ordering", "waw"}},
    };
    for (size_t i = 0; i < LENGTH(sets); i++)
        if (strcmp(sets[i].name, name) == 0)
            return sets[i].hints;
    return NULL;
}

static enum flavor flavor_of(const struct test_case *test_case)
{
    static const char *const names[] = {FLAVOR_NAMES};
    return name_index(choice_of(test_case, "window"), names, LENGTH(names));
}

bool admit_flavor(struct test_case *test_case, const struct axis *axis, size_t index)
{
    (void)index;
    enum flavor flavor = flavor_of(test_case);
    test_case->optional = locks_are_optional(flavor, axis->filter);
    return !window_allocates(flavor) || !kind_is_gpu(test_case->memory);
}

static void free_window(void *window)
{
    window_free(window);
}

struct window_fixture *create_window(size_t size, enum epoch epoch)
{
    enum flavor flavor = flavor_of(current.test_case);
    skip_if(flavor == FLAVOR_SHARED && !ranks_share_memory(),
            "the ranks share no memory, which MPI_Win_allocate_shared needs");
    struct window_fixture *fixture = test_allocate(sizeof *fixture);
    fixture->window = (struct window){.comm = current.comm,
                                      .flavor = flavor,
                                      .epoch = epoch,
                                      .hints = hints_named(choice_of(current.test_case, "hints")),
                                      .target = (current.rank + 1) % current.ranks,
                                      .origin = (current.rank + current.ranks - 1) % current.ranks};
    /* The guards are inside the window, so that a stray access stays in sight. */
    MPI_Aint exposed = size ? (MPI_Aint)buffer_footprint(size, BUFFER_GUARD) : 0;
    bool allocates = window_allocates(flavor);
    if (!allocates || !size)
        fixture->memory = zeros("the window", size);
    void *memory = allocates ? NULL : fixture->memory->data - BUFFER_GUARD;

    test_begin_prerequisite(window_constructor(flavor));
    window_create(&fixture->window, &memory, exposed);
    test_defer(free_window, &fixture->window);
    end_if_failed(test_end_prerequisite());
    if (!fixture->memory)
        fixture->memory = zeros_in("the window", "system", size, memory);
    window_publish(&fixture->window, fixture->memory->data - BUFFER_GUARD, fixture->memory->data);
    fixture->win = fixture->window.handle;
    return fixture;
}

MPI_Aint at(const struct window_fixture *fixture, int rank, size_t offset)
{
    return fixture->window.starts[rank] + (MPI_Aint)offset;
}

void open_epoch(const struct window_fixture *fixture)
{
    window_open_epoch(&fixture->window);
    end_if_failed(!test_had_error());
}

void close_epoch(const struct window_fixture *fixture)
{
    window_close_epoch(&fixture->window);
    end_if_failed(!test_had_error());
}

void pause_for(double seconds)
{
    struct timespec left = {(time_t)seconds, (long)(1e9 * seconds) % 1000000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}
