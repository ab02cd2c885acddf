/* attempts.jsonl: a header, and then a line for each attempt, written as it ends. */
#pragma once

#include "harness/runner/policy/attempt.h"

#include <sys/types.h>

/* Both include the newline. The caller frees the header. */
char *journal_header(unsigned settings_digest);
void journal_line(struct text *line, const struct attempt *attempt);

/* Adds those of the first `count` fields that are not 0 or "", as members of a JSON object. */
void add_verdict_members(struct text *out, const struct verdict *verdict, size_t count);

struct replay {
    void *context;
    void (*take)(void *context, const struct attempt *attempt);
    /* Called after each attempt. It gives the catalogue of the attempts to come, if that changes.
     */
    const struct catalogue *(*next_catalogue)(void *context);
};

/*
 * Hands over each attempt, and returns how many bytes of the file are whole lines. Exits if it has
 * another header, or is damaged.
 */
off_t journal_replay(const char *path, const char *header, const struct catalogue *catalogue,
                     const struct replay *replay);
