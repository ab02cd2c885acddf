#include "topic.h"

#include "harness/common/clock.h"

#include <errno.h>
#include <string.h>
#include <time.h>

static struct buffer *zeros_in(const char *name, const char *kind, size_t size, void *memory)
{
    struct buffer *buffer = kept_buffer(name, allocator_for(kind, "default"), size, memory, 0);
    memset(buffer->image, 0, size);
    upload(buffer);
    return buffer;
}

struct buffer *zeros(const char *name, size_t size)
{
    return zeros_in(name, running_trial()->memory, size, NULL);
}

void upload(const struct buffer *buffer)
{
    need_memory(buffer_upload(buffer));
}

const void *contents(const struct buffer *buffer)
{
    const char *actual;
    need_memory(buffer_download(buffer, &actual));
    return memcpy(kept(must_allocate(buffer->size)), actual, buffer->size);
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

static void free_window(void *window)
{
    window_free(window);
}

struct stage *stage_window(size_t size, enum epoch epoch)
{
    static const char *const flavors[] = {"create", "dynamic", "allocate", "shared"};
    const struct trial *trial = running_trial();
    enum flavor flavor = name_index(choice_of(trial->test, "window"), flavors, LENGTH(flavors));
    skip_if(flavor == FLAVOR_SHARED && !ranks_share_memory(),
            "the ranks share no memory, which MPI_Win_allocate_shared needs");
    struct stage *stage = kept(must_allocate(sizeof *stage));
    stage->window = (struct window){.comm = trial->comm,
                                    .flavor = flavor,
                                    .epoch = epoch,
                                    .hints = hints_named(choice_of(trial->test, "hints")),
                                    .target = (trial->rank + 1) % trial->ranks,
                                    .origin = (trial->rank + trial->ranks - 1) % trial->ranks};
    /* The guards are inside the window, so that a stray access stays in sight. */
    MPI_Aint exposed = size ? (MPI_Aint)buffer_footprint(size, BUFFER_GUARD) : 0;
    bool allocates = flavor == FLAVOR_ALLOCATE || flavor == FLAVOR_SHARED;
    if (!allocates || !size)
        stage->memory = zeros("the window", size);
    void *memory = allocates ? NULL : stage->memory->data - BUFFER_GUARD;

    trial_begin_prerequisite(window_constructor(flavor));
    window_create(&stage->window, &memory, exposed);
    end_if_failed(trial_end_prerequisite());
    if (!stage->memory)
        stage->memory = zeros_in("the window", "system", size, memory);
    at_end(free_window, &stage->window);
    window_publish(&stage->window, stage->memory->data - BUFFER_GUARD, stage->memory->data);
    stage->win = stage->window.handle;
    return stage;
}

MPI_Aint at(const struct stage *stage, int rank, size_t offset)
{
    return stage->window.starts[rank] + (MPI_Aint)offset;
}

void open_epoch(const struct stage *stage)
{
    window_open_epoch(&stage->window);
    end_if_failed(!trial_had_error());
}

void close_epoch(const struct stage *stage)
{
    window_close_epoch(&stage->window);
    end_if_failed(!trial_had_error());
}

void pause_for(double seconds)
{
    struct timespec left = {(time_t)seconds, (long)(1e9 * seconds) % 1000000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}
