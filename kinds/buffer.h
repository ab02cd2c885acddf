/*
 * A buffer of any memory kind, with guard bytes around it and an image in host memory of what it
 * should hold. Write the image, upload it, change the image to what is expected, and compare.
 * Functions that return a text return NULL, or what failed in the allocator.
 */
#pragma once

#include "allocator.h"

#include <stdint.h>

#define BUFFER_GUARD 256

struct buffer {
    const struct allocator *allocator;
    char *data;  /* for MPI */
    char *image; /* image[i] belongs to data[i], also for the negative i of the front guard */
    size_t size;
    size_t lead;   /* guard bytes in front; BUFFER_GUARD follow the data */
    bool borrowed; /* someone else allocated the memory */
};

static inline size_t buffer_footprint(size_t size, size_t lead)
{
    return lead + size + BUFFER_GUARD;
}

/* `memory` has room for the footprint, or is NULL to get that from the allocator. */
const char *buffer_create(struct buffer *buffer, const struct allocator *allocator, size_t size,
                          size_t lead, void *memory);
const char *buffer_destroy(struct buffer *buffer);

/* Fills the whole image, guards included, with the pattern of a key. */
void buffer_seed(struct buffer *buffer, uint64_t key);
const char *buffer_upload(const struct buffer *buffer);
/* Sets `actual` to what the buffer holds, laid out like the image. It lasts until the next call. */
const char *buffer_download(const struct buffer *buffer, const char **actual);
/* Finds the first byte at or after *offset, guards included, where `actual` is not the image. */
bool buffer_next_difference(const struct buffer *buffer, const char *actual, ptrdiff_t *offset);
