/*
 * Values of the memory allocation kind keys: "kind[:restrictor...][,...]" (MPI 4.1,
 * section 11.4.3). A value may be any bytes, of any length. Spaces around an element do not count;
 * letter case does.
 */
#pragma once

#include <stdbool.h>

/* Steps through the elements. Returns the next one, which the caller frees, or NULL at the end. */
char *kinds_next(const char **rest);

/* Each element has a name, and no restrictor is empty. The empty value has no elements. */
bool kinds_are_well_formed(const char *value);
bool kinds_have_inner_space(const char *value);

/* Whether each wanted element is in the value, spelled the same. */
bool kinds_list(const char *value, const char *wanted);
/* The same elements, in any order and with any repeats. */
bool kinds_equal(const char *a, const char *b);
/*
 * Whether the value supports each wanted element: "rocm" covers "rocm:device". No list of
 * restrictors covers the bare kind, as more may be defined. "a:r:s" may mean a union or an
 * intersection, so it covers only itself, and needs both "a:r" and "a:s" to be covered.
 */
bool kinds_cover(const char *value, const char *wanted);

/* Whether one element belongs to a GPU vendor, and not to the operating system or MPI. */
bool kind_is_gpu(const char *kind);
