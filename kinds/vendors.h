/* The GPU vendors of spec/vendors.tsv, and the memory kinds that the suite has cases for. */
#pragma once

#include "spec.h"

#include <stddef.h>

struct vendor {
    const char *name, *runtime;
    const char *restrictors, *allocators, *queries; /* lists with commas */
    const char *visible;
};

/* Each ends in a NULL name. */
extern const struct vendor vendors[];
#define MEMORY_KIND_COUNT (4 + GPU_KIND_COUNT)
extern const char *const memory_kinds[MEMORY_KIND_COUNT + 1];

/* In --require, the rules for the info keys of memory kinds. */
#define KIND_KEYS "memory-kinds"

/* The vendor of a kind such as "cuda" or "cuda:device", or NULL. */
const struct vendor *vendor_of(const char *kind);
