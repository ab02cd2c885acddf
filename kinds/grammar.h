/* Strings of memory allocation kinds: "kind[:restrictor...][,...]" (MPI 4.1, section 11.4.3). */
#pragma once

#include <stdbool.h>

/* Whether a list supports a kind with at most one restrictor: "cuda" covers "cuda:device". */
bool kinds_cover(const char *list, const char *kind);

/* Whether the kind belongs to a GPU vendor, and not to the operating system or MPI. */
bool kind_is_gpu(const char *kind);
