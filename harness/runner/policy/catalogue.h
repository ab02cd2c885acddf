/* The cases that the user selected. Nothing in it changes once the run has started. */
#pragma once

#include "harness/protocol/verdict.h"
#include "kinds/vendors.h"

/* The cases of one procedure or clause on one memory kind. */
struct cell {
    size_t index;                   /* in the catalogue */
    const char *procedure, *clause; /* "" for none */
    const char *memory;
    const struct vendor *vendor; /* NULL for host memory */
    /* Numbers of cases, selected or not. */
    unsigned size, corners, in_profile;
    unsigned everyday; /* in the profile */
};

static inline const char *subject_of(const struct cell *cell)
{
    return *cell->procedure ? cell->procedure : cell->clause;
}

/* For a run with this vendor's GPU, or with none for NULL. */
static inline bool is_available(const struct cell *cell, const struct vendor *vendor)
{
    return !cell->vendor || cell->vendor == vendor;
}

/* Cases that can share a job. */
struct group {
    size_t index;
    const char *name;
    int ranks;
    bool runs_alone;         /* its cases measure time, or need their ranks to overlap */
    bool is_unlisted;        /* the worker gets its cases by id, as no profile has them */
    uint32_t next_position;  /* while the catalogue is read */
    bool requests_its_kinds; /* its cases use GPU memory, and are not about requests */
    bool has_setup;          /* it is started in an unusual way, */
    const char *requests[2]; /* for the launcher; "" for none */
};

struct case_entry {
    char *id;
    const char *variant;           /* the members of a JSON object */
    const char *features;          /* those of its values that are features, as in the id */
    const char *reading_if_failed; /* "" unless the case asks an open question */
    const char *prerequisite;      /* "" unless many cases share it */
    const char *why_absent;        /* NULL if the library has what the case needs */
    const struct cell *cell;
    const struct group *group;
    uint64_t copies; /* these three are for its time limit; see struct test_case */
    uint8_t time_factor, seconds;
    uint8_t profile, tier;
    uint8_t stage;     /* the cases of a cell run in this order */
    bool leads;        /* it is a corner, or it tries its features alone */
    bool is_named;     /* the user gave its id */
    bool is_follow_up; /* it is another case with some features reset */
    bool moves_data, optional, about_kind_keys, outlasts_crashes;
    uint32_t position;            /* in the group; see plan.h */
    uint32_t place_in_cell, base; /* from 1; the base is the plain case that it varies, or 0 */
};

static inline bool is_corner(const struct case_entry *entry)
{
    return entry->tier != TIER_NONE && entry->profile == PROFILE_QUICK;
}

struct catalogue {
    const char *library, *mpi_version; /* as the library gives them before MPI_Init */
    struct case_entry *entries;
    size_t count;
    struct cell **cells;
    size_t cell_count;
    struct group **groups;
    size_t group_count, latest_group;
    uint64_t digest; /* of the selected ids */
};
