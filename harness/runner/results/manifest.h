/* run.json: what was tested, and how. */
#pragma once

#include "run.h"

/* The caller frees it. */
char *manifest_json(const struct run *run, bool complete);
/* Takes over an earlier manifest's counts. Exits if that run was configured differently. */
void manifest_resume(struct run *run, const char *earlier);

/* The options of `mpikinds run` that repeat this run's conditions. A value may be WITHHELD. */
struct words rerun_options(const struct run *run);
