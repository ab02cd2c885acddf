/*
 * What a case makes is released when it ends, last first. After an MPI error nothing is, as the
 * library may still be using it.
 */
#pragma once

#include <stddef.h>

void test_defer(void (*release)(void *resource), void *resource);
/* Takes over memory from malloc, and returns it. */
void *auto_free(void *memory);
void *test_allocate(size_t size); /* zeroed */

/* To release the later resources before the case ends. */
size_t resources_mark(void);
void resources_release(size_t mark);
