/* How many jobs run at once by default. */
#include "harness/runner/launch/capacity.h"
#include "harness/runner/results/files.h"
#include "tests/expect.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

TEST(slurm_lists_the_cores_of_each_node)
{
    EXPECT_EQUAL(cores_in_slurm_list("4"), 4);
    EXPECT_EQUAL(cores_in_slurm_list("72(x2),36"), 180);
    EXPECT_EQUAL(cores_in_slurm_list("many"), 0);
}

static void put(const char *root, const char *name, const char *text)
{
    struct output file = output_open(root, name, O_TRUNC);
    output_write(&file, text);
    output_close(&file);
}

TEST(the_smallest_quota_above_a_cgroup_counts)
{
    char root[] = "/tmp/mpikinds-cgroup-XXXXXX";
    EXPECT(mkdtemp(root));
    char *leaf = formatted("%s/job/step", root);
    make_folder(leaf);
    free(leaf);
    EXPECT_EQUAL(cores_in_cgroup(root, "/job/step"), UINT_MAX);
    put(root, "job/step/cpu.max", "max 100000\n");
    put(root, "job/cpu.max", "850000 100000\n");
    EXPECT_EQUAL(cores_in_cgroup(root, "/job/step"), 9);
    put(root, "cpu.cfs_quota_us", "-1\n");
    put(root, "cpu.cfs_period_us", "100000\n");
    EXPECT_EQUAL(cores_in_cgroup(root, ""), UINT_MAX);
    put(root, "cpu.cfs_quota_us", "200000\n");
    EXPECT_EQUAL(cores_in_cgroup(root, "/job/step"), 2);
    remove_tree(root);
}

static unsigned jobs_for(const char *program, struct gpu_choice gpu, unsigned gpus, bool exclusive)
{
    struct launcher launcher = {.gpu = gpu};
    words_add(&launcher.template, program);
    unsigned jobs =
        jobs_that_fit(&launcher, &(struct facts){.gpu_count = gpus, .gpu_is_exclusive = exclusive});
    words_free(&launcher.template);
    return jobs;
}

TEST(jobs_fit_the_allocation_and_its_gpus)
{
    const struct gpu_choice real = {.vendor = vendors};
    const struct gpu_choice emulated = {.vendor = vendors, .emulated = true};
    setenv("SLURM_JOB_CPUS_PER_NODE", "3,61,64", 1);
    EXPECT_EQUAL(jobs_for("/usr/bin/srun", emulated, 1, false), 32);
    EXPECT_EQUAL(jobs_for("mpiexec", emulated, 1, false), 1);
    EXPECT_EQUAL(jobs_for("srun", real, 1, false), 4);
    EXPECT_EQUAL(jobs_for("srun", real, 8, false), 8);
    EXPECT_EQUAL(jobs_for("srun", real, 8, true), 2);
    EXPECT_EQUAL(jobs_for("srun", real, 2, true), 1);
}
