/* A made-up catalogue and library, on which the policy runs with no MPI and no processes. */
#pragma once

#include "harness/runner/policy/policy.h"

#define MAX_MODEL_CASES 64

/*
 * A model is a string with a letter for each case, which says how the library behaves in it. A
 * space starts the next cell, and a '|' the next launch group. A cell that starts with '*' is on
 * GPU memory. policy_model.c has the letters.
 */
struct model_run {
    char results[2 * MAX_MODEL_CASES]; /* laid out like the model, with a letter for each result */
    unsigned jobs;
    size_t attempts;
};

/* With a `stride`, the run is interrupted and resumed from its journal after every so many
 * attempts. */
struct model_run run_model(const char *model, bool isolate, size_t first_interruption,
                           size_t stride);
