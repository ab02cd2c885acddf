/* Buffers that last as long as the running case. */
#pragma once

#include "harness/worker/test.h"
#include "kinds/buffer.h"

/* In `memory` if that is not NULL. Its image is noise. */
struct buffer *test_buffer(const char *name, const struct allocator *allocator, size_t size,
                           void *memory, uint64_t noise);
/* Fails the case unless the buffer, guards included, equals its image. */
void check_image(const struct buffer *buffer, const char *name);
