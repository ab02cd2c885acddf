/* A made-up catalogue and library, on which the policy runs with no MPI and no processes. */
#pragma once

#include "harness/runner/policy/policy.h"

#define MAX_MODEL_CASES 64
#define MAX_MODEL_SLOTS 6

/*
 * A model is a string with a letter for each case, which says how the library behaves in it. A
 * space starts the next cell, and a '|' the next launch group. A cell that starts with '*' is on
 * GPU memory, and a group that has an '@' runs alone. policy_model.c has the letters.
 */
struct model_run {
    char results[2 * MAX_MODEL_CASES]; /* laid out like the model, with a letter for each result */
    unsigned jobs, most_at_once;
    size_t attempts;
};

struct model_settings {
    bool isolate;
    /* After so many attempts, and then after every so many, the run is resumed from its journal. */
    size_t first_interruption, stride;
    unsigned slots; /* 0 means 1 */
};

struct model_run run_model(const char *model, struct model_settings settings);
