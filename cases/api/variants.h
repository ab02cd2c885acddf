/* Which rows a procedure is tried with, on one memory kind. docs/cases.md has them in words. */
#pragma once

#include "harness/protocol/verdict.h"
#include "rows.h"

struct variant {
    struct row row;
    enum profile profile;
    bool leads;  /* it is a corner, or it tries one value alone, so it goes first in its tier */
    size_t base; /* 1 plus the index of the plain case of its size; 0 for none */
};

struct variants {
    struct variant *items;
    size_t count;
};

/* `traits` includes those of the case. `allocator` is the kind's default. The result is kept. */
const struct variants *variants_for(trait_set traits, const struct allocator *allocator);
