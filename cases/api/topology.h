/* The fixture of the neighborhood collectives: it replaces c->comm by one with a topology. */
#pragma once

#include "call.h"

struct neighbors {
    int count;                     /* as many sources as destinations */
    int sources[MAX_RANKS];        /* MPI_PROC_NULL at the ends of a line */
    int slot_at_source[MAX_RANKS]; /* this rank's place among that source's destinations */
};

/* c->fixture is a struct neighbors. */
extern const struct fixture topology_fixture;
