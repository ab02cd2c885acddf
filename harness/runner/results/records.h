/* results.jsonl: a line for each case. */
#pragma once

#include "harness/runner/policy/attempt.h"

/* Includes the newline. */
void record_line(struct text *line, const struct result *result, bool required);
