/* The course of a case whose ranks make the same calls: it ends at the first error, and cleans up.
 */
#pragma once

#include "harness/worker/case.h"
#include "kinds/buffer.h"

/* Runs a body that may use the rest of this file. */
void run_course(const struct trial *trial, void (*body)(const struct trial *trial));
const struct trial *running_trial(void);

/* These three are collective, and end the body on every rank if any has cause. */
#define SAFE(procedure, ...) end_if_failed(CHECK(procedure, __VA_ARGS__))
void end_if_failed(bool succeeded);
void skip_if(bool condition, const char *format, ...) PRINTF_LIKE(2);

/* A violation unless it holds. The message says what was expected. */
void expect(bool holds, const char *format, ...) PRINTF_LIKE(2);

/* Runs when the body is over, last first, unless an MPI call has failed. */
void at_end(void (*release)(void *what), void *what);
/* Frees it then. */
void *kept(void *memory);
/* A buffer that lasts until then, in `memory` if that is not NULL. Its image is noise. */
struct buffer *kept_buffer(const char *name, const struct allocator *allocator, size_t size,
                           void *memory, uint64_t noise);
/* Fails the case unless the buffer, guards included, equals its image. */
void expect_image(const struct buffer *buffer, const char *name);

/* Runs an action and releases what it made, as a prerequisite. */
void rehearse(const char *procedure, void (*action)(const void *context), const void *context);
