/*
 * The steps of one job, as they travel on the worker's command line, which reaches ranks on any
 * host. A step is a position in a launch group and a mode. "t0+40,c7+1" tests the first forty
 * cases, and then runs the host control of the eighth.
 */
#pragma once

#include "harness/base/text.h"

#include <stdbool.h>

/*
 * The cases of the worker's nth test start at n times this. So the worker need only generate those
 * of the tests that its job gets to.
 */
#define POSITIONS_PER_TEST 100000

enum step_mode {
    STEP_TEST = 't',
    STEP_CONTROL = 'c', /* the same case on host memory */
    STEP_SETUP = 's',   /* the case up to the end of its first prerequisite */
};

/* The reason of the skip with which a STEP_SETUP ends. */
#define SETUP_ONLY "setup-only"

/* Steps of one mode at consecutive positions. */
struct plan_range {
    enum step_mode mode;
    size_t start, count;
};

struct plan_writer {
    struct text text;
    struct plan_range last;
};

/* False, and nothing is added, when the plan has no room left on a command line. */
bool plan_add(struct plan_writer *plan, enum step_mode mode, size_t position);
char *plan_finish(struct plan_writer *plan);

/* Reads the next range, and moves `rest` past it. False at the end. */
bool plan_next(const char **rest, struct plan_range *range);
