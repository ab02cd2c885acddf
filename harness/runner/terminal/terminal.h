/* What the user sees while a run goes on, and when it ends. */
#pragma once

#include "harness/runner/results/run.h"

void print_heading(const struct run *run);
/* For a result that the tally already has. */
void progress_note(const struct run *run, const struct result *result);
void progress_clear(void);
/* Returns the exit status of the run. */
int print_summary(const struct run *run);
