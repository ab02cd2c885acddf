/* The worker's list of cases, narrowed to those that the user selected. */
#pragma once

#include "harness/runner/options/options.h"

#include <stdint.h>

/* The cases of one procedure or clause on one memory kind. */
struct cell {
    const char *procedure, *clause; /* "" for none */
    const char *memory;
    unsigned in_profile;            /* cases, selected or not */
    unsigned ended_jobs, survivors; /* cases that ran, by whether they ended their job */
    unsigned flaky;                 /* survivors whose first try ended a job */
    bool has_hung, has_failed, has_failed_twin; /* each of them believed */
    bool shown_failing;
};

static inline const char *subject_of(const struct cell *cell)
{
    return *cell->procedure ? cell->procedure : cell->clause;
}

/* Cases that can share a job. */
struct group {
    const char *name;
    int ranks;
    uint32_t size;
    bool has_setup;          /* it is started in an unusual way, */
    const char *requests[2]; /* for the launcher; "" for none */
};

struct case_entry {
    char *id;
    const char *variant;           /* the members of a JSON object */
    const char *reading_if_failed; /* "" unless the case asks an open question */
    const char *prerequisite;      /* "" unless many cases share it */
    struct cell *cell;
    const struct group *group;
    uint32_t position; /* in the group */
    uint8_t profile, time_factor;
    bool absent, moves_data, optional, about_kind_keys, outlasts_crashes;
    bool recorded, retried;
    bool flaky; /* its first try failed in a job with no earlier failure to blame */
};

struct catalogue {
    char *library; /* its version string */
    struct case_entry *entries;
    size_t count;
    struct cell **cells;
    size_t cell_count;
    struct group **groups;
    size_t group_count;
    uint64_t digest; /* of the selected ids */
};

/* Exits if a glob matches nothing. */
struct catalogue catalogue_load(const struct options *options);
/* Leaves out the cases on GPU memory that is not this vendor's. `vendor` may be NULL. */
void catalogue_keep_vendor(struct catalogue *catalogue, const char *vendor);
bool memory_is_available(const char *memory, const char *vendor);
