/* The harness's own traffic, which no fault in an MPI_ procedure can reach. All are collective. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

unsigned ranks_or(unsigned bits);
void ranks_barrier(void);
/* For values of a few bytes. */
void ranks_gather(const void *mine, size_t size, void *all);
bool ranks_share_memory(void);
