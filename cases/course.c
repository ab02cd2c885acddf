#include "course.h"

#include "kinds/pattern.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct trial *running;
static jmp_buf end_of_body;
static struct holding {
    void (*release)(void *what);
    void *what;
} * holdings;
static size_t holding_count;

const struct trial *running_trial(void)
{
    return running;
}

void end_if_failed(bool succeeded)
{
    if (ranks_or(!succeeded))
        longjmp(end_of_body, 1);
}

#define FORMAT_INTO(array, format)                                                                 \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(array, sizeof(array), format, arguments);                                            \
    va_end(arguments)

void skip_if(bool condition, const char *format, ...)
{
    char reason[512];
    FORMAT_INTO(reason, format);
    if (condition)
        trial_skip("%s", reason);
    end_if_failed(!condition);
}

void expect(bool holds, const char *format, ...)
{
    char message[600];
    FORMAT_INTO(message, format);
    if (!holds)
        trial_fail(OUTCOME_VIOLATION, "%s", message);
}

void at_end(void (*release)(void *what), void *what)
{
    holdings = grown(holdings, holding_count, sizeof *holdings);
    holdings[holding_count++] = (struct holding){release, what};
}

void *kept(void *memory)
{
    at_end(free, memory);
    return memory;
}

static void destroy(void *buffer)
{
    need_memory(buffer_destroy(buffer));
}

struct buffer *kept_buffer(const char *name, const struct allocator *allocator, size_t size,
                           void *memory, uint64_t noise)
{
    struct buffer *buffer = kept(must_allocate(sizeof *buffer));
    need_memory(buffer_create(buffer, allocator, size, BUFFER_GUARD, memory));
    at_end(destroy, buffer);
    trial_name_memory(name, buffer->data, size, BUFFER_GUARD, allocator->on_device);
    buffer_seed(buffer, pattern_key(running->seed, noise));
    return buffer;
}

void expect_image(const struct buffer *buffer, const char *name)
{
    const char *actual;
    need_memory(buffer_download(buffer, &actual));
    ptrdiff_t at = -(ptrdiff_t)buffer->lead;
    if (buffer_next_difference(buffer, actual, &at))
        trial_fail(OUTCOME_WRONG_DATA, "%s%+td is 0x%02x, not 0x%02x", name, at,
                   (unsigned char)actual[at], (unsigned char)buffer->image[at]);
}

static void release_down_to(size_t count)
{
    while (holding_count > count) {
        struct holding last = holdings[--holding_count];
        last.release(last.what);
    }
}

void rehearse(const char *procedure, void (*action)(const void *context), const void *context)
{
    size_t held_before = holding_count;
    trial_begin_prerequisite(procedure);
    action(context);
    release_down_to(held_before);
    end_if_failed(trial_end_prerequisite());
}

void run_course(const struct trial *trial, void (*body)(const struct trial *trial))
{
    running = trial;
    if (!setjmp(end_of_body))
        body(trial);
    if (!ranks_or(trial_had_error()))
        release_down_to(0);
    holding_count = 0;
}
