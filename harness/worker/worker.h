/* Shared by the worker's own files. */
#pragma once

#include "gpu/gpu.h"
#include "test.h"

struct worker_options {
    const char *gpu_vendor; /* NULL for none */
    const char *group, *plan, *io_dir;
    const char *request_option;
    char *spawn_command[8];
    bool twin_first; /* only the twin of the plan's first case is left to run */
    bool trap;
};

/* --- registry.c --- */

struct planned_case {
    struct test_case test;
    size_t position; /* in its launch group */
};

void print_catalogue(void);
struct planned_case *planned_cases(const char *group, const char *plan, size_t *count);
void run_spawned(MPI_Comm parent);

/* --- axes.c --- */

/* Both last until the next call. `variant` has the members of a JSON object. */
struct description {
    const char *id, *variant;
};

void emit_cases(const struct test *test, case_sink *emit);
struct description describe_case(const struct test_case *test_case);
void set_up_axes(const struct test_case *test_case);

/* --- body.c and resources.c --- */

/* Runs the case in `current`. */
void run_body(void);
void resources_forget(void);

/* --- ranks.c --- */

/* `all` has every rank of the job. */
void ranks_connect(MPI_Comm all);
void ranks_disconnect(void);
MPI_Comm ranks_fresh_communicator(void);
struct verdict ranks_merge(const struct verdict *mine);

/* --- report.c --- */

void test_watch_emulator(void);
void test_start(size_t position, bool twin, int rank);
struct verdict test_finish(void);
bool test_is_running(void);
/* Whether a failure with this outcome would change the verdict of this rank. */
bool test_would_report(enum outcome outcome);

/* --- trap.c --- */

void trap_install(void);
void trap_reset(void);

/* --- backtrace.c --- */

/* From a signal handler: "function (library)" for the first frame outside libc. */
void describe_faulting_place(char *text, size_t capacity);

/* --- claims.c --- */

void print_library_version(void);
void print_claims(void);

/* --- rank_placement.c --- */

/* Collective, on two ranks: "one-gpu", "one-host" or "two-hosts". */
const char *placement_of_ranks(const struct gpu_description *description);

/* --- loop.c --- */

void run_cases(MPI_Comm world, const struct planned_case *cases, size_t count,
               const struct worker_options *options);
