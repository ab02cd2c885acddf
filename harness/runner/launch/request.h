/* Finds out how the launcher takes a request for memory kinds (MPI 4.1, section 11.5). */
#pragma once

#include "launcher.h"

/*
 * The request as this launcher takes it. Its option is NULL if the launcher has none, or if it
 * takes only one value and `values` has two. The first calls cost a few launches.
 */
struct request request_for(struct launcher *launcher, const char *const values[2]);

/* Sets launcher->gpu_request, as a library may support a kind only on request (MPI 5.0, 11.4.3). */
void request_gpu_kinds(struct launcher *launcher);
