/*
 * Whether a failure can be believed. One that may be a stalled machine, or the late effect of an
 * earlier case, goes first in a fresh job and counts if it fails there too.
 */
#pragma once

#include "run.h"

/* What has happened in one job. The zero value is a fresh job. */
struct job_history {
    unsigned steps;
    bool had_wrong_data;          /* which may have damaged other memory too */
    bool spoilt;                  /* by any failure but a trapped access */
    const struct cell *spoilt_by; /* NULL if by several procedures */
};

bool is_in_doubt(const struct run *run, const struct job_history *history,
                 const struct case_entry *entry, bool twin, const struct result *result);

/* Takes note of a step's result that is believed. */
void believe(struct run *run, struct job_history *history, const struct case_entry *entry,
             bool twin, const struct result *result);
