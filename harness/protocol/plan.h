/*
 * The cases of one launch, as they travel on the worker's command line: ascending positions in a
 * launch group, written as "SKIP+TAKE,SKIP+TAKE". A command line reaches ranks on any host.
 */
#pragma once

#include "harness/base/text.h"

#include <stdbool.h>

struct plan_writer {
    struct text text;
    size_t written_end, run_start, run_end;
};

/* False, and nothing is added, when the plan has no room left on a command line. */
bool plan_add(struct plan_writer *plan, size_t position);
char *plan_finish(struct plan_writer *plan);

struct plan_reader {
    const char *rest;
    size_t skip, take;
};

/* Whether the plan has the next position. Call it once for each, from 0 up. */
bool plan_has_next(struct plan_reader *plan);
