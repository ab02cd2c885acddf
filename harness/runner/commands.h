/* The commands that launch cases. */
#pragma once

#include "harness/runner/results/run.h"

/* --- jobs.c --- */

/* Runs every case that has no result yet, unless a signal stops the runner first. */
void run_cases(struct run *run);

/* --- debug.c --- */

/* Exits unless the selection is one case that can be debugged. */
void check_debugged_case(const struct run *run);
/* Returns the exit status. */
int debug_case(struct run *run);
