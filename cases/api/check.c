/* Turns what a body declared into bytes: fills the buffers, and checks them after the call. */
#include "holdings.h"
#include "kinds/pattern.h"

#include <string.h>

#define CHUNK_BYTES 16384

static size_t element_offset(const struct held_operand *held, MPI_Count item, int part)
{
    return (size_t)(item * held->layout->extent + held->layout->offsets[part]) *
           held->element->size;
}

static void make_big_endian(char *bytes, size_t count, size_t size)
{
    for (size_t i = 0; __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && i < count; i++, bytes += size) {
        for (size_t low = 0, high = size - 1; low < high; low++, high--) {
            char kept = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = kept;
        }
    }
}

/* Only ints are laid out in derived datatypes. */
static void scatter_items(const struct held_operand *held, MPI_Count at, MPI_Count count,
                          const int32_t *values)
{
    const struct layout layout = *held->layout;
    int32_t *item = (int32_t *)held->operand.buffer.image + at * layout.extent;
    for (MPI_Count i = 0; i < count; i++, item += layout.extent)
        for (int part = 0; part < DERIVED_WIDTH; part++)
            item[layout.offsets[part]] = *values++;
}

static void write_segment(const struct call *c, const struct held_operand *held,
                          const struct segment *segment)
{
    int width = held->layout->width;
    MPI_Count step = (MPI_Count)(CHUNK_BYTES / (held->element->size * (size_t)width));
    for (MPI_Count done = 0; done < segment->count; done += step) {
        MPI_Count items = segment->count - done < step ? segment->count - done : step;
        struct contribution data = {c->key, c->row->at[DIM_OPERATION], segment->data.contributors,
                                    (uint64_t)((segment->data.position + done) * width)};
        int32_t chunk[CHUNK_BYTES / sizeof(int32_t)];
        char *to = width > 1
                       ? (char *)chunk
                       : held->operand.buffer.image + element_offset(held, segment->at + done, 0);
        elements_compute(held->element, data, (size_t)(items * width), to);
        if (segment->data.big_endian)
            make_big_endian(to, (size_t)(items * width), held->element->size);
        if (width > 1)
            scatter_items(held, segment->at + done, items, chunk);
    }
}

void fill_operands(struct call *c)
{
    for (size_t i = 0; i < c->holdings->next; i++) {
        struct held_operand *held = c->holdings->operands[i];
        if (held->filled)
            continue;
        held->filled = true;
        buffer_seed(&held->operand.buffer,
                    pattern_key(~c->key, i * MAX_RANKS + (size_t)c->trial->rank));
        for (size_t j = 0; j < held->segment_count; j++)
            if (held->segments[j].meaning == HOLDS)
                write_segment(c, held, &held->segments[j]);
        need_memory(buffer_upload(&held->operand.buffer));
    }
}

/* Takes into the image whatever the buffer is free to hold. */
static void accept_freedom(const struct call *c, const struct held_operand *held,
                           const struct segment *segment, const char *actual)
{
    const struct element *element = held->element;
    enum operation operation = c->row->at[DIM_OPERATION];
    char *image = held->operand.buffer.image;
    if (segment->meaning == MAY_CHANGE && held->layout->width == 1) {
        size_t start = element_offset(held, segment->at, 0);
        memcpy(image + start, actual + start, (size_t)segment->count * element->size);
        return;
    }
    if (segment->meaning == HOLDS ||
        (segment->meaning == EXPECTS && !element_is_loose(element, operation)))
        return;
    for (MPI_Count item = segment->at; item < segment->at + segment->count; item++) {
        for (int part = 0; part < held->layout->width; part++) {
            size_t at = element_offset(held, item, part);
            if (segment->meaning == MAY_CHANGE ||
                elements_equal(element, operation, image + at, actual + at))
                memcpy(image + at, actual + at, element->size);
        }
    }
}

static bool is_expected_element(const struct held_operand *held, size_t start)
{
    MPI_Count index = (MPI_Count)(start / held->element->size);
    for (size_t i = 0; i < held->segment_count; i++) {
        const struct segment *segment = &held->segments[i];
        for (int part = 0; segment->meaning == EXPECTS && part < held->layout->width; part++) {
            MPI_Count distance = index - held->layout->offsets[part];
            MPI_Count item = distance / held->layout->extent;
            if (distance % held->layout->extent == 0 && item >= segment->at &&
                item < segment->at + segment->count)
                return true;
        }
    }
    return false;
}

static void report_difference(const struct held_operand *held, const char *actual, ptrdiff_t offset)
{
    const struct buffer *buffer = &held->operand.buffer;
    if (offset < 0 || (size_t)offset >= buffer->size) {
        trial_fail(OUTCOME_WRONG_DATA,
                   "the call wrote %s %s: guard byte %+td of a buffer of %zu bytes",
                   offset < 0 ? "before the start of" : "past the end of", held->name, offset,
                   buffer->size);
        return;
    }
    size_t start = (size_t)offset / held->element->size * held->element->size;
    if (!is_expected_element(held, start)) {
        trial_fail(OUTCOME_WRONG_DATA, "the call changed %s%+td, which it must leave alone",
                   held->name, offset);
        return;
    }
    char found[64];
    char expected[64];
    element_print(held->element, actual + start, found, sizeof found);
    element_print(held->element, buffer->image + start, expected, sizeof expected);
    trial_fail(OUTCOME_WRONG_DATA, "the %s at %s+%zu is %s, expected %s", held->element->name,
               held->name, start, found, expected);
}

/* Whether the operand held that very data before the call, as with MPI_IN_PLACE on one rank. */
static bool was_held(const struct held_operand *held, const struct segment *expected)
{
    for (size_t i = 0; i < held->segment_count; i++) {
        const struct segment *segment = &held->segments[i];
        if (segment->meaning == HOLDS &&
            segment->data.contributors == expected->data.contributors &&
            segment->data.position - segment->at == expected->data.position - expected->at)
            return true;
    }
    return false;
}

static unsigned activity_of(const struct held_operand *held)
{
    bool has_data = held->segment_count > 0 || held->was_copied_to;
    unsigned bits = held->under_test && has_data ? TESTED_MEMORY_USED : 0;
    for (size_t i = 0; i < held->segment_count; i++)
        if (held->segments[i].meaning == EXPECTS && !was_held(held, &held->segments[i]))
            bits |= DATA_ARRIVED;
    return bits;
}

static void check_operand(const struct call *c, const struct held_operand *held)
{
    /* Wrong bytes could not change the outcome any more. */
    if (!held->filled || trial_has_failed())
        return;
    const char *actual;
    need_memory(buffer_download(&held->operand.buffer, &actual));
    for (size_t j = 0; j < held->segment_count; j++)
        if (held->segments[j].meaning == EXPECTS)
            write_segment(c, held, &held->segments[j]);
    for (size_t j = 0; j < held->segment_count; j++)
        accept_freedom(c, held, &held->segments[j], actual);
    ptrdiff_t offset = -(ptrdiff_t)held->operand.buffer.lead;
    if (buffer_next_difference(&held->operand.buffer, actual, &offset))
        report_difference(held, actual, offset);
}

static bool is_only_read(const struct held_operand *held)
{
    for (size_t i = 0; i < held->segment_count; i++)
        if (held->segments[i].meaning != HOLDS)
            return false;
    return held->segment_count > 0;
}

void reclaim_operands(struct call *c, int slot)
{
    for (size_t i = 0; i < c->holdings->next; i++) {
        struct held_operand *held = c->holdings->operands[i];
        if (held->slot != slot || !(held->role & (SEND | ORIGIN | RESULT)))
            continue;
        if (is_only_read(held) || held->role != SEND)
            check_operand(c, held);
        if (is_only_read(held) && !trial_has_failed()) {
            buffer_seed(&held->operand.buffer, pattern_key(c->key, ~(uint64_t)i));
            need_memory(buffer_upload(&held->operand.buffer));
        }
    }
}

unsigned check_operands(struct call *c)
{
    unsigned activity = 0;
    for (size_t i = 0; i < c->holdings->count; i++) {
        activity |= activity_of(c->holdings->operands[i]);
        check_operand(c, c->holdings->operands[i]);
    }
    return activity;
}
