#include "capacity.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Processes take turns on a GPU, and its driver starts them one at a time. */
#define JOBS_PER_SHARED_GPU 4

static unsigned smaller(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* The first line of a file that starts with a prefix, after that; or "". The caller frees it. */
static char *line_of(const char *folder, const char *name, const char *prefix)
{
    char *path = formatted("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
    char line[PATH_MAX];
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    if (file)
        fclose(file);
    const char *rest = found ? line + strlen(prefix) : "";
    return formatted("%.*s", (int)strcspn(rest, "\n"), rest);
}

/* Version 2 of cgroups has both numbers in one file, and version 1 has a file for each. */
static unsigned quota_of(const char *folder)
{
    char *lines[] = {line_of(folder, "cpu.max", ""), line_of(folder, "cpu.cfs_quota_us", ""),
                     line_of(folder, "cpu.cfs_period_us", "")};
    char *period_text = lines[2];
    long quota = *lines[0] ? strtol(lines[0], &period_text, 10) : strtol(lines[1], NULL, 10);
    long period = strtol(period_text, NULL, 10);
    for (size_t i = 0; i < LENGTH(lines); i++)
        free(lines[i]);
    return quota > 0 && period > 0 ? (unsigned)((quota + period - 1) / period) : UINT_MAX;
}

unsigned cores_in_cgroup(const char *root, const char *cgroup)
{
    unsigned cores = UINT_MAX;
    char *folder = formatted("%s%s/", root, cgroup);
    for (char *slash; (slash = strrchr(folder + strlen(root), '/'));) {
        *slash = '\0';
        cores = smaller(cores, quota_of(folder));
    }
    free(folder);
    return cores;
}

unsigned local_cores(void)
{
    static unsigned cores;
    if (cores)
        return cores;
    cpu_set_t allowed;
    cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
    char *cgroup = line_of("/proc/self", "cgroup", "0::");
    cores = smaller(cores, cores_in_cgroup("/sys/fs/cgroup", cgroup));
    cores = smaller(cores, cores_in_cgroup("/sys/fs/cgroup/cpu", ""));
    free(cgroup);
    return cores;
}

unsigned cores_in_slurm_list(const char *list)
{
    unsigned cores = 0;
    for (char *rest = (char *)list; *rest; rest += strspn(rest, ",")) {
        unsigned long each = strtoul(rest, &rest, 10);
        cores += (unsigned)(each * (strncmp(rest, "(x", 2) == 0 ? strtoul(rest + 2, NULL, 10) : 1));
        rest += strcspn(rest, ",");
    }
    return cores;
}

/* srun spreads its steps over the allocation. Other launchers start each job on the first host. */
static unsigned cores_of(const struct launcher *launcher)
{
    const char *allocation = getenv("SLURM_JOB_CPUS_PER_NODE");
    if (!allocation)
        return local_cores();
    if (strcmp(basename(launcher->template.items[0]), "srun") == 0)
        return cores_in_slurm_list(allocation);
    return smaller(local_cores(), (unsigned)strtoul(allocation, NULL, 10));
}

unsigned jobs_that_fit(const struct launcher *launcher, const struct facts *facts)
{
    unsigned jobs = smaller(cores_of(launcher) / RANKS_PER_JOB, MAX_JOBS);
    if (launcher->gpu.vendor && !launcher->gpu.emulated) {
        /* A job's ranks take a GPU each, or share what there is. */
        unsigned sets = facts->gpu_count / RANKS_PER_JOB;
        jobs =
            smaller(jobs, facts->gpu_is_exclusive ? sets : JOBS_PER_SHARED_GPU * (sets ? sets : 1));
    }
    return jobs ? jobs : 1;
}
