/*
 * Streams. Queued work runs as late as the vendors' rules allow: when someone waits for it, or
 * has polled a few times. Work on pageable host memory is done with that memory on return.
 */
#include "core.h"

#include <stdlib.h>
#include <string.h>

#define POLLS_BEFORE_DONE 2

/* One end of a transfer. */
struct end {
    char *bytes;
    bool pageable;
};

struct work {
    struct work *next;
    struct end to, from; /* a fill has no source bytes */
    unsigned char value;
    size_t size;
    void (*task)(const void *data); /* in place of a transfer; its data is staged */
    _Alignas(max_align_t) char staged[];
};

struct emu_stream {
    struct emu_stream *next;
    bool blocking, destroyed;
    struct work *first, *last;
    uint64_t queued, done;
    uint64_t owner;
    int polls;
};

static struct emu_stream default_stream = {.blocking = true};

struct emu_stream *emu_default_stream(void)
{
    return &default_stream;
}

/* Destroyed streams are reused and never freed, as events may still point at them. */
struct emu_stream *emu_create_stream(bool blocking)
{
    struct emu_stream *stream = default_stream.next;
    while (stream && !stream->destroyed)
        stream = stream->next;
    if (!stream) {
        stream = emu_new(sizeof *stream);
        stream->next = default_stream.next;
        default_stream.next = stream;
    }
    stream->blocking = blocking;
    stream->destroyed = false;
    return stream;
}

bool emu_is_stream(const void *candidate)
{
    for (const struct emu_stream *stream = &default_stream; stream; stream = stream->next)
        if (stream == candidate)
            return !stream->destroyed;
    return false;
}

void emu_set_stream_owner(struct emu_stream *stream, uint64_t owner)
{
    stream->owner = owner;
}

uint64_t emu_stream_owner(const struct emu_stream *stream)
{
    return stream->owner;
}

static void perform(const struct work *work)
{
    if (work->task)
        work->task(work->staged);
    else if (work->from.bytes)
        memmove(work->to.bytes, work->from.bytes, work->size);
    else
        memset(work->to.bytes, work->value, work->size);
}

static void run_until(struct emu_stream *stream, uint64_t position)
{
    while (stream->done < position) {
        struct work *work = stream->first;
        stream->first = work->next;
        stream->done++;
        stream->polls = 0;
        perform(work);
        free(work);
    }
}

static void finish(struct emu_stream *stream)
{
    run_until(stream, stream->queued);
}

void emu_destroy_stream(struct emu_stream *stream)
{
    finish(stream);
    stream->destroyed = true;
}

/* The default stream and the blocking streams wait for each other's earlier work. */
static void take_turn(const struct emu_stream *stream)
{
    if (stream == &default_stream) {
        for (struct emu_stream *other = default_stream.next; other; other = other->next)
            if (other->blocking)
                finish(other);
    } else if (stream->blocking) {
        finish(&default_stream);
    }
}

/* With room for so many staged bytes. */
static struct work *append(struct emu_stream *stream, const struct work *work, size_t staged)
{
    struct work *queued = malloc(sizeof *work + staged);
    if (!queued)
        abort();
    *queued = *work;
    if (stream->first)
        stream->last->next = queued;
    else
        stream->first = queued;
    stream->queued++;
    return stream->last = queued;
}

static void queue(struct emu_stream *stream, const struct work *work)
{
    take_turn(stream);
    if (work->to.pageable || work->from.pageable)
        finish(stream);
    if (work->to.pageable) {
        perform(work);
        return;
    }
    struct work *queued = append(stream, work, work->from.pageable ? work->size : 0);
    if (work->from.pageable)
        queued->from.bytes = memcpy(queued->staged, work->from.bytes, work->size);
}

void emu_queue_task(struct emu_stream *stream, void (*task)(const void *data), const void *data,
                    size_t size)
{
    take_turn(stream);
    memcpy(append(stream, &(struct work){.task = task}, size)->staged, data, size);
}

/* `region` is the one at the address, or NULL for pageable memory. */
static bool is_reachable(const struct emu_region *region, const char *address, size_t size)
{
    if (!region)
        return address != NULL;
    while (!region->no_access) {
        const char *end = region->address + region->size;
        if (size <= (size_t)(end - address))
            return true;
        region = region->kind == EMU_MAPPED ? emu_region_at(end) : NULL;
        if (!region || region->kind != EMU_MAPPED)
            break;
    }
    return false;
}

/* Shortens `size` to what lies in the region. */
static struct end end_in(const struct emu_region *region, const char *address, size_t *size)
{
    if (!region)
        return (struct end){(char *)address, true};
    size_t offset = (size_t)(address - region->address);
    if (*size > region->size - offset)
        *size = region->size - offset;
    return (struct end){region->backing + offset, false};
}

/* The region for the next piece of a reachable range, given that of the last piece. */
static const struct emu_region *region_after(const struct emu_region *region, const char *address)
{
    return region && address == region->address + region->size ? emu_region_at(address) : region;
}

static bool is_host(const struct emu_region *region)
{
    return !region || region->kind >= EMU_PINNED;
}

static void count_copy(const struct emu_region *target, const struct emu_region *source)
{
    emu_counts.copies += (source && emu_on_device(source)) || (target && emu_on_device(target));
    emu_counts.ipc_copies +=
        (source && source->kind == EMU_IMPORTED) || (target && target->kind == EMU_IMPORTED);
}

bool emu_queue_copy(struct emu_stream *stream, void *to, const void *from, size_t size)
{
    if (size == 0)
        return true;
    const struct emu_region *target = emu_region_at(to);
    const struct emu_region *source = emu_region_at(from);
    if (!is_reachable(target, to, size) || !is_reachable(source, from, size))
        return false;
    count_copy(target, source);
    for (size_t done = 0; done < size;) {
        struct work work = {.size = size - done};
        target = region_after(target, (char *)to + done);
        source = region_after(source, (const char *)from + done);
        work.to = end_in(target, (char *)to + done, &work.size);
        work.from = end_in(source, (const char *)from + done, &work.size);
        queue(stream, &work);
        done += work.size;
    }
    /* Between two host buffers, an "asynchronous" copy is documented to be synchronous. */
    if (is_host(source) && is_host(target))
        finish(stream);
    return true;
}

bool emu_queue_fill(struct emu_stream *stream, void *to, unsigned char value, size_t size)
{
    if (size == 0)
        return true;
    const struct emu_region *target = emu_region_at(to);
    if (!target || !is_reachable(target, to, size))
        return false;
    for (size_t done = 0; done < size;) {
        struct work work = {.value = value, .size = size - done};
        target = region_after(target, (char *)to + done);
        work.to = end_in(target, (char *)to + done, &work.size);
        queue(stream, &work);
        done += work.size;
    }
    return true;
}

struct emu_marker emu_mark(struct emu_stream *stream)
{
    take_turn(stream);
    return (struct emu_marker){stream, stream->queued};
}

bool emu_poll(struct emu_marker marker)
{
    if (marker.stream && marker.stream->done < marker.position &&
        marker.stream->polls++ < POLLS_BEFORE_DONE)
        return false;
    emu_wait(marker);
    return true;
}

void emu_wait(struct emu_marker marker)
{
    if (marker.stream)
        run_until(marker.stream, marker.position);
}

void emu_wait_for_device(void)
{
    for (struct emu_stream *stream = &default_stream; stream; stream = stream->next)
        finish(stream);
}
