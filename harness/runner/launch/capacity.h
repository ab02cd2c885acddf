/* How many jobs fit the cores and GPUs that the runner was given. */
#pragma once

#include "discovery.h"

/* No case of a profile has more. */
#define RANKS_PER_JOB 4

/* By the runner's affinity and its cgroup's quota. */
unsigned local_cores(void);
unsigned jobs_that_fit(const struct launcher *launcher, const struct facts *facts);

/* The cores in a value of SLURM_JOB_CPUS_PER_NODE, such as "72(x2),36". */
unsigned cores_in_slurm_list(const char *list);
/* The smallest quota of a cgroup under `root` and of those above it, in cores; or UINT_MAX. */
unsigned cores_in_cgroup(const char *root, const char *cgroup);
