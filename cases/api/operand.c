/* Declares and frees the buffers of a case, in the memory and the layout that its variant asks. */
#include "holdings.h"

#include <stdlib.h>
#include <string.h>

/* Far into the allocation, and aligned for an int only. */
#define INTERIOR_LEAD 4100
#define SLICES_PER_SLAB 4

static void create_buffer(struct buffer *buffer, const struct allocator *allocator, size_t size,
                          size_t lead, void *memory)
{
    const char *failure = buffer_create(buffer, allocator, size, lead, memory);
    if (failure && allocator->source == FROM_MPI)
        trial_need(MPI_ERR_NO_MEM, "MPI_Alloc_mem");
    need_memory(failure);
}

const struct allocator *tested_allocator(const struct call *c)
{
    const struct allocator *allocator = &allocators[c->row->at[DIM_ALLOCATOR]];
    return strcmp(allocator->kind, c->trial->memory) == 0
               ? allocator
               : allocator_for(c->trial->memory, "default");
}

static bool is_under_test(const struct call *c, enum role role)
{
    long long placement = setting(c, DIM_PLACEMENT);
    int question = c->row->at[DIM_QUESTION];
    return placement & role && (!(placement & RANK_0_ONLY) || c->trial->rank == 0) &&
           (!question || question == USER_OP_QUESTION);
}

static size_t lead_of(const struct call *c)
{
    switch (setting(c, DIM_POINTER)) {
    case POINTER_BASE: return 0;
    case POINTER_INTERIOR: return INTERIOR_LEAD;
    default: return BUFFER_GUARD;
    }
}

/* The next part of one allocation that all buffers under test share. */
static void *next_slice(struct call *c, size_t size)
{
    struct holdings *holdings = c->holdings;
    if (!holdings->slab.allocator) {
        size_t largest =
            (size_t)block_for(c, c->trial->ranks) * MAX_LAYOUT_EXTENT * c->element->size;
        create_buffer(&holdings->slab, tested_allocator(c),
                      SLICES_PER_SLAB * (largest + INTERIOR_LEAD), 0, NULL);
    }
    void *slice = holdings->slab.data + holdings->slab_used;
    holdings->slab_used += (size + 15) / 16 * 16;
    if (holdings->slab_used > holdings->slab.size)
        trial_abandon("the case's buffers do not fit their shared allocation");
    return slice;
}

struct shape {
    const struct element *element;
    const struct layout *layout;
    bool at_bottom;
    void *memory; /* if the library has provided it */
};

static struct operand *declare(struct call *c, enum role role, const char *name, MPI_Count count,
                               struct shape shape)
{
    struct holdings *holdings = c->holdings;
    if (holdings->next < holdings->count)
        return &holdings->operands[holdings->next++]->operand;

    struct held_operand *held = call_allocate(c, sizeof *held);
    holdings->operands = grown(holdings->operands, holdings->count, sizeof(void *));
    holdings->operands[holdings->count++] = held;
    holdings->next++;
    *held = (struct held_operand){.name = name,
                                  .element = shape.element,
                                  .layout = shape.layout,
                                  .role = role,
                                  .slot = c->index,
                                  .under_test = is_under_test(c, role)};

    struct operand *operand = &held->operand;
    const struct allocator *allocator =
        held->under_test ? tested_allocator(c) : allocator_for("system", "default");
    size_t size = layout_span(shape.layout, shape.element, count);
    if (!shape.memory && held->under_test && setting(c, DIM_POINTER) == POINTER_SLICES)
        shape.memory = next_slice(c, buffer_footprint(size, lead_of(c)));
    create_buffer(&operand->buffer, allocator, size, lead_of(c), shape.memory);
    trial_name_memory(name, operand->buffer.data, size, BUFFER_GUARD, allocator->on_device);

    operand->address = shape.at_bottom ? MPI_BOTTOM : operand->buffer.data;
    operand->count = count;
    operand->extent = (MPI_Aint)(shape.layout->extent * shape.element->size);
    operand->type = layout_type(shape.layout, shape.element, c->procedure->traits & ACCUMULATES,
                                shape.at_bottom ? operand->buffer.data : NULL);
    return operand;
}

struct operand *input(struct call *c, enum role role, const char *name, MPI_Count count)
{
    const struct value *layout = value_of(c->row, DIM_LAYOUT);
    return declare(c, role, name, count,
                   (struct shape){c->element, layout->send, layout->number, NULL});
}

struct operand *output(struct call *c, enum role role, const char *name, MPI_Count count)
{
    const struct value *layout = value_of(c->row, DIM_LAYOUT);
    return declare(c, role, name, count,
                   (struct shape){c->element, layout->recv, layout->number, NULL});
}

struct operand *contribution(struct call *c, enum role role, const char *name, MPI_Count count)
{
    struct operand *operand = input(c, role, name, count);
    holds(operand, 0, count, mine(c, 0));
    return operand;
}

struct operand *packed(struct call *c, enum role role, const char *name, MPI_Count count)
{
    bool derived = value_of(c->row, DIM_LAYOUT)->send->width > 1;
    return declare(
        c, role, name, count,
        (struct shape){c->element, derived ? &contiguous_layout : &plain_layout, false, NULL});
}

struct operand *raw_bytes(struct call *c, enum role role, const char *name, MPI_Count size)
{
    return declare(c, role, name, size,
                   (struct shape){&elements[ELEMENT_UINT8], &plain_layout, false, NULL});
}

struct operand *scratch(struct call *c, enum role role, const char *name, MPI_Count size)
{
    struct operand *operand = raw_bytes(c, role, name, size);
    may_change(operand, 0, size);
    return operand;
}

struct operand *window_memory(struct call *c, MPI_Count count, void *memory)
{
    return declare(c, TARGET, "the window", count,
                   (struct shape){c->element, value_of(c->row, DIM_LAYOUT)->recv, false, memory});
}

size_t window_footprint(const struct call *c, MPI_Count count)
{
    return buffer_footprint(layout_span(value_of(c->row, DIM_LAYOUT)->recv, c->element, count),
                            lead_of(c));
}

struct operand *ignored(struct call *c, enum role role, const char *name)
{
    bool real = setting(c, DIM_IGNORED);
    struct operand *operand =
        (role == SEND ? input : output)(c, real ? role : HOST_ONLY, name, real ? c->count : 0);
    if (!real)
        operand->address = NULL;
    return operand;
}

struct operand *in_place(void)
{
    static struct operand operand;
    operand = (struct operand){.address = MPI_IN_PLACE, .type = MPI_DATATYPE_NULL};
    return &operand;
}

static void add_segment(struct operand *operand, struct segment segment)
{
    struct held_operand *held = (struct held_operand *)operand;
    if (segment.count == 0)
        return;
    if (segment.at + segment.count > operand->count)
        trial_abandon("the case describes items past the end of %s", held->name);
    held->segments = grown(held->segments, held->segment_count, sizeof segment);
    held->segments[held->segment_count++] = segment;
}

void holds(struct operand *operand, MPI_Count at, MPI_Count count, struct data data)
{
    add_segment(operand, (struct segment){HOLDS, at, count, data});
}

void expects(struct operand *operand, MPI_Count at, MPI_Count count, struct data data)
{
    add_segment(operand, (struct segment){EXPECTS, at, count, data});
}

void may_change(struct operand *operand, MPI_Count at, MPI_Count count)
{
    add_segment(operand, (struct segment){MAY_CHANGE, at, count, {0}});
}

void copy_operand(struct operand *to, const struct operand *source, size_t size)
{
    const struct buffer *foreign =
        to->buffer.allocator->source == FROM_GPU ? &to->buffer : &source->buffer;
    need_memory(allocator_copy(foreign->allocator, to->buffer.data, source->buffer.data, size));
    ((struct held_operand *)to)->was_copied_to = true;
    /* The copy is the suite's doing, so it is what the buffer must go on holding. */
    need_memory(allocator_copy(foreign->allocator, to->buffer.image, source->buffer.data, size));
}

void *call_allocate(struct call *c, size_t size)
{
    struct holdings *holdings = c->holdings;
    holdings->blocks = grown(holdings->blocks, holdings->block_count, sizeof(void *));
    return holdings->blocks[holdings->block_count++] = must_allocate(size);
}

void rewind_operands(struct call *c, size_t first)
{
    struct holdings *holdings = c->holdings;
    holdings->next = first;
    for (size_t i = first; i < holdings->count; i++) {
        holdings->operands[i]->filled = false;
        holdings->operands[i]->segment_count = 0;
    }
}

void free_holdings(struct call *c)
{
    struct holdings *holdings = c->holdings;
    for (size_t i = 0; i < holdings->count; i++) {
        struct held_operand *held = holdings->operands[i];
        trial_forget_memory(held->operand.buffer.data);
        layout_free_type(held->operand.type, held->element);
        need_memory(buffer_destroy(&held->operand.buffer));
        free(held->segments);
    }
    if (holdings->slab.allocator)
        need_memory(buffer_destroy(&holdings->slab));
    for (size_t i = 0; i < holdings->block_count; i++)
        free(holdings->blocks[i]);
    free(holdings->blocks);
    free(holdings->operands);
}
