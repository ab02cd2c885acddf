/* The course of a kinds/ case: its origin, a plain object, the body, and the clean-up. */
#include "suite.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SHOWN_BYTES 200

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

const char *shown(const char *value)
{
    if (!value)
        return "no such key";
    return kept(formatted("\"%.*s\"%s", MAX_SHOWN_BYTES, value,
                          strlen(value) > MAX_SHOWN_BYTES ? "..." : ""));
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

static void release_down_to(size_t count)
{
    while (holding_count > count) {
        struct holding last = holdings[--holding_count];
        last.release(last.what);
    }
}

void rehearse(const char *procedure, void (*action)(const struct probe *p), const struct probe *p)
{
    size_t held_before = holding_count;
    trial_begin_prerequisite(procedure);
    action(p);
    release_down_to(held_before);
    end_if_failed(trial_end_prerequisite());
}

static void make_plain(const struct probe *p)
{
    make(p, MPI_INFO_NULL);
}

static void run_body(const struct trial *trial)
{
    const struct check *check = trial->test->subject;
    const unsigned char *at = trial->test->values;
    struct probe p = {.trial = trial,
                      .rank = trial->rank,
                      .constructor = check->objects ? &constructors[at[AT_CONSTRUCTOR]] : NULL,
                      .value = check->values ? check->values[at[AT_VALUE]].text : NULL};
    open_origin(&origins[at[AT_ORIGIN]], &p);
    if (p.constructor) {
        rehearse(p.constructor->procedure, make_plain, &p);
        p.plain = make(&p, MPI_INFO_NULL);
        p.plain->name = kept(formatted("plain %s", p.plain->name));
    }
    check->body(&p);
}

void run_probe(const struct trial *trial)
{
    running = trial;
    if (!setjmp(end_of_body))
        run_body(trial);
    if (!ranks_or(trial_had_error()))
        release_down_to(0);
    holding_count = 0;
}
