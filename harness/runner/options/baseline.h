/* A library's known failures. docs/formats.md describes the file. */
#pragma once

#include "harness/protocol/verdict.h"

#include "harness/base/words.h"

struct baseline_entry {
    char *glob;
    size_t literal_length; /* before its first wildcard */
    unsigned outcomes;     /* a bit for each that is accepted */
    unsigned line;
    bool matched_a_pass, accepted_a_case;
};

struct baseline {
    struct baseline_entry *entries;
    size_t count;
    enum profile profile; /* its wildcards reach no case of a larger one */
    struct words vendors; /* of the GPUs that it is for */
};

/* Exits, naming the line, if the file is not a baseline. */
struct baseline baseline_load(const char *path);
/* Whether the baseline expects this. A pass and an observation are always expected. */
bool baseline_expects(struct baseline *baseline, const char *id, enum profile profile,
                      enum outcome outcome);
