#include "target.h"

#include "operands.h"

struct exposure {
    struct window window;
    struct operand *memory;
};

/* The window's memory has its guard bytes inside, so that a stray access stays in sight. */
static bool expose(struct call *c, struct exposure *exposure)
{
    struct window *window = &exposure->window;
    bool bare = setting(c, DIM_EXPOSED) && c->rank == 0;
    MPI_Count count = bare ? 0 : c->in_flight * c->count;
    MPI_Aint size = bare ? 0 : (MPI_Aint)window_footprint(c, count);
    void *memory = NULL;
    bool allocated = window_allocates(window->flavor);
    if (allocated && !window_create(window, &memory, size))
        return false;
    exposure->memory = window_memory(c, count, bare ? NULL : memory);
    holds(exposure->memory, 0, count, streams(c, window_of(c->rank), 0));
    fill_operands(c);
    /* A null base is for the constructor's own cases, so that any blame lands there. */
    if (!bare || !(c->procedure->traits & EXPOSES))
        memory = exposure->memory->buffer.data - exposure->memory->buffer.lead;
    return allocated || window_create(window, &memory, size);
}

/* These promise the library one operation at a time, in any order. */
static const char *const *hints_for(enum epoch epoch)
{
    static const char *const hints[] = {"no_locks",
                                        "true",
                                        "accumulate_ops",
                                        "same_op",
                                        "accumulate_ordering",
                                        "none",
                                        "same_disp_unit",
                                        "true",
                                        "alloc_shared_noncontig",
                                        "true",
                                        NULL};
    return epoch == EPOCH_FENCE || epoch == EPOCH_POST_START ? hints : hints + 2;
}

static void open_window(struct call *c, enum flavor flavor, bool is_prerequisite)
{
    if (setting(c, DIM_EXPOSED) && c->to == 0)
        c->to = MPI_PROC_NULL;
    if (setting(c, DIM_EXPOSED) && c->rank == 0)
        c->from = MPI_PROC_NULL;
    struct exposure *exposure = c->fixture = test_allocate(sizeof *exposure);
    exposure->window = (struct window){
        .comm = c->comm,
        .flavor = flavor,
        .epoch = setting(c, DIM_EPOCH),
        .hints = setting(c, DIM_HINTS) ? hints_for(setting(c, DIM_EPOCH)) : NULL,
        .large_count = !is_prerequisite && c->procedure->traits & LARGE_COUNT,
        .target = c->to,
        .origin = c->from,
        .handle = MPI_WIN_NULL,
    };
    if (flavor == FLAVOR_SHARED && !ranks_share_memory()) {
        test_skip("the ranks share no memory, which MPI_Win_allocate_shared needs");
        return;
    }

    if (is_prerequisite)
        test_begin_prerequisite(window_constructor(flavor));
    expose(c, exposure);
    if (is_prerequisite ? !test_end_prerequisite() : ranks_or(test_has_failed()))
        return;
    const struct buffer *bytes = &exposure->memory->buffer;
    window_publish(&exposure->window, bytes->data - bytes->lead, bytes->data);
    window_open_epoch(&exposure->window);
}

static void prepare_epoch(struct call *c)
{
    open_window(c, setting(c, DIM_FLAVOR), true);
}

static void prepare_create(struct call *c)
{
    open_window(c, FLAVOR_CREATE, false);
}

static void prepare_attach(struct call *c)
{
    open_window(c, FLAVOR_DYNAMIC, false);
}

static void prepare_detach(struct call *c)
{
    open_window(c, FLAVOR_DYNAMIC, true);
    if (!ranks_or(test_has_failed()))
        test_begin_prerequisite("MPI_Put");
}

static void close_epoch(struct call *c)
{
    struct window *window = &((struct exposure *)c->fixture)->window;
    if (window->epoch == EPOCH_FLUSH_LOCAL && window_flush_local(window))
        for (int slot = 0; slot < c->in_flight; slot++)
            reclaim_operands(c, slot);
    window_close_last_epoch(window);
}

static void close_and_detach(struct call *c)
{
    struct window *window = &((struct exposure *)c->fixture)->window;
    window_close_epoch(window);
    if (test_end_prerequisite())
        window_detach(window);
}

static void release(struct call *c)
{
    window_free(&((struct exposure *)c->fixture)->window);
}

const struct fixture epoch_fixture = {prepare_epoch, close_epoch, release};
const struct fixture create_fixture = {prepare_create, close_epoch, release};
const struct fixture attach_fixture = {prepare_attach, close_epoch, release};
const struct fixture detach_fixture = {prepare_detach, close_and_detach, release};

struct target target_of(const struct call *c)
{
    const struct exposure *exposure = c->fixture;
    MPI_Aint start = c->to == MPI_PROC_NULL ? 0 : exposure->window.starts[c->to];
    return (struct target){exposure->window.handle, c->to,
                           start + c->index * (MPI_Aint)c->count * exposure->memory->extent,
                           exposure->memory->type};
}

struct operand *origin_data(struct call *c)
{
    /* When the window is what is under test, the origin is only the other end. */
    struct operand *origin =
        input(c, c->procedure->traits & EXPOSES ? HOST_ONLY : ORIGIN, "origin_addr", c->count);
    holds(origin, 0, c->count, streams(c, origin_of(c->rank), 0));
    return origin;
}

struct operand *fetched_data(struct call *c, enum role role, const char *name)
{
    struct operand *buffer = input(c, role, name, c->count); /* the origin's side of the layout */
    if (c->to != MPI_PROC_NULL)
        expects(buffer, 0, c->count, streams(c, window_of(c->to), 0));
    return buffer;
}

static void expects_in_window(const struct call *c, uint64_t own)
{
    const struct exposure *exposure = c->fixture;
    if (c->from != MPI_PROC_NULL)
        expects(exposure->memory, c->index * c->count, c->count,
                streams(c, own | origin_of(c->from), 0));
}

void expects_replaced(const struct call *c)
{
    expects_in_window(c, 0);
}

void expects_combined(const struct call *c)
{
    expects_in_window(c, window_of(c->rank));
}
