#include "buffer.h"

#include "pattern.h"

#include <stdlib.h>
#include <string.h>

static size_t footprint(const struct buffer *buffer)
{
    return buffer_footprint(buffer->size, buffer->lead);
}

/* The image of the data is aligned even where the data is not. */
static size_t image_lead(const struct buffer *buffer)
{
    return (buffer->lead + _Alignof(max_align_t) - 1) / _Alignof(max_align_t) *
           _Alignof(max_align_t);
}

const char *buffer_create(struct buffer *buffer, const struct allocator *allocator, size_t size,
                          size_t lead, void *memory)
{
    *buffer = (struct buffer){.allocator = allocator, .size = size, .lead = lead};
    buffer->borrowed = memory != NULL;
    const char *failure = memory ? NULL : allocator_get(allocator, footprint(buffer), &memory);
    if (failure)
        return failure;
    char *image = malloc(buffer_footprint(size, image_lead(buffer)));
    if (!image)
        return "out of memory";
    buffer->data = (char *)memory + lead;
    buffer->image = image + image_lead(buffer);
    return NULL;
}

const char *buffer_destroy(struct buffer *buffer)
{
    free(buffer->image - image_lead(buffer));
    if (buffer->borrowed)
        return NULL;
    return allocator_put(buffer->allocator, footprint(buffer), buffer->data - buffer->lead);
}

void buffer_seed(struct buffer *buffer, uint64_t key)
{
    pattern_fill(buffer->image - buffer->lead, footprint(buffer), key);
}

const char *buffer_upload(const struct buffer *buffer)
{
    return allocator_copy(buffer->allocator, buffer->data - buffer->lead,
                          buffer->image - buffer->lead, footprint(buffer));
}

const char *buffer_download(const struct buffer *buffer, const char **actual)
{
    static char *copy;
    static size_t capacity;
    if (buffer->allocator->source != FROM_GPU) {
        *actual = buffer->data;
        return NULL;
    }
    if (capacity < footprint(buffer)) {
        free(copy);
        copy = malloc(footprint(buffer));
        capacity = copy ? footprint(buffer) : 0;
    }
    if (!copy)
        return "out of memory";
    *actual = copy + buffer->lead;
    return allocator_copy(buffer->allocator, copy, buffer->data - buffer->lead, footprint(buffer));
}

bool buffer_next_difference(const struct buffer *buffer, const char *actual, ptrdiff_t *offset)
{
    enum { CHUNK = 4096 };
    ptrdiff_t end = (ptrdiff_t)(buffer->size + BUFFER_GUARD);
    for (ptrdiff_t at = *offset; at < end; at += CHUNK) {
        size_t size = (size_t)(end - at < CHUNK ? end - at : CHUNK);
        if (memcmp(actual + at, buffer->image + at, size) == 0)
            continue;
        while (actual[at] == buffer->image[at])
            at++;
        *offset = at;
        return true;
    }
    return false;
}
