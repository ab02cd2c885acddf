/* All that a case needs from the harness: how it is declared, and how its body reports. */
#pragma once

#include "harness/common/text.h"
#include "harness/common/verdict.h"

#include <mpi.h>

struct trial;

/* An unusual way to start a job. If such a job cannot start, only its own cases are lost. */
struct launch_setup {
    const char *name;
    /* Memory kinds to request from the launcher. With two, each rank has its own app context. */
    const char *requests[2];
    bool sessions_only; /* MPI_Init is not called */
};

/* Cases with equal needs share a job. */
struct launch_needs {
    int ranks;
    bool threads;                     /* MPI_THREAD_MULTIPLE */
    bool gpu_after_mpi;               /* the GPU is first used after MPI_Init */
    const struct launch_setup *setup; /* NULL for the usual one */
};

struct test_case {
    const char *procedure; /* what the case is about: a procedure, a clause or both */
    const char *clause;
    const char *memory;   /* the kind under test */
    enum profile profile; /* the smallest that has the case */
    struct launch_needs needs;
    bool absent; /* the library lacks the procedure */
    bool moves_data;
    bool optional;         /* a failure does not break conformance */
    bool about_kind_keys;  /* it applies to libraries that know mpi_memory_alloc_kinds */
    bool outlasts_crashes; /* its cell stops early only if many of its cases end jobs */
    int time_factor;       /* for cases that move very much data; 0 means 1 */
    /* Once this has ended a job as a prerequisite, the group's cases that name it are blocked. */
    const char *prerequisite;
    /* Where the standard is open, failing is an answer too: the case is observed, with this. */
    const char *reading_if_failed;

    /* Writes the id, and the members of the JSON object that gives each dimension's value. */
    void (*describe)(const struct test_case *test, struct text *id, struct text *variant);
    void (*run)(const struct trial *trial);
    /* For those two functions. */
    const void *subject;
    unsigned char values[24];
};

/* A suite offers each of its cases to `emit`, always the same ones in the same order. */
typedef void case_sink(const struct test_case *test);
void register_suite(const char *name, void (*enumerate)(case_sink *emit));
/* False if the cases on this memory would be thrown away, so that a suite can save the work. */
bool suite_wants(const char *memory);

/* Defines a constant struct of a type from its members, and hands it to a function at start-up. */
#define DECLARE(type, add, ...) DECLARE_NUMBERED(__COUNTER__, type, add, __VA_ARGS__)
#define DECLARE_NUMBERED(number, ...) DECLARE_NAMED(number, __VA_ARGS__)
#define DECLARE_NAMED(number, type, add, ...)                                                      \
    static const struct type declared_##number;                                                    \
    __attribute__((constructor)) static void add_##number(void)                                    \
    {                                                                                              \
        add(&declared_##number);                                                                   \
    }                                                                                              \
    static const struct type declared_##number = {__VA_ARGS__}

/* What a worker does that was spawned with trial.spawn_command. */
void register_spawned(void (*body)(MPI_Comm parent));

/* One run of a case on one rank. */
struct trial {
    const struct test_case *test;
    const char *memory; /* the case's kind, or "system" when this is its host twin */
    MPI_Comm comm;      /* fresh, with MPI_ERRORS_RETURN */
    int rank, ranks;
    uint64_t seed; /* the same on each rank */
    const char *io_dir;
    const char *request_option; /* how the launcher took the setup's request; NULL if it did not */
    char *const *spawn_command;
};

bool library_has(const char *procedure);
/* The value of a key, of any length, or NULL. The caller frees it. */
char *info_value(MPI_Info info, const char *key);

/* Reporting. The outcome with the highest precedence on any rank is the case's. */

void trial_fail(enum outcome outcome, const char *format, ...) PRINTF_LIKE(2);
/* Fails the case unless `code` is MPI_SUCCESS, and returns whether it is. */
bool trial_check(int code, const char *procedure);
#define CHECK(procedure, ...) trial_check(procedure(__VA_ARGS__), #procedure)
/* For another procedure than the one under test: its error blocks the case. */
bool trial_check_prerequisite(int code, const char *procedure);
/* The same, where the case cannot go on without it. An error ends the job. */
void trial_need(int code, const char *procedure);
#define NEED(procedure, ...) trial_need(procedure(__VA_ARGS__), #procedure)
void trial_skip(const char *format, ...) PRINTF_LIKE(1);
void trial_observe(const char *reading, const char *format, ...) PRINTF_LIKE(2);
void trial_moved_no_data(void);
/* The case has changed the library for good, so the next one gets a fresh job. */
void trial_leave_job(void);
/* These go into the record, from rank 0. A value of NULL says that the key was absent. */
void trial_note_sent(const char *call, const char *key, const char *value);
void trial_note_returned(const char *call, const char *key, const char *value);
void trial_measure(const char *name, double value);
/* A fault of the suite, not of the library. Ends the job. */
_Noreturn void trial_abandon(const char *format, ...) PRINTF_LIKE(1);
/* Abandons the case if an allocator has returned a failure. */
void need_memory(const char *failure);

/* On this rank, so far. */
bool trial_has_failed(void); /* or has been skipped: either way there is no point in going on */
bool trial_had_error(void);  /* an MPI call returned one */

/* A failure between these two is the prerequisite's, and blocks the case. Both are collective. */
void trial_begin_prerequisite(const char *procedure);
bool trial_end_prerequisite(void); /* whether no rank has failed */

/* Names a buffer for the message of a CPU access. `guard` bytes on either side belong to it. */
void trial_name_memory(const char *name, const void *start, size_t size, size_t guard,
                       bool on_device);
void trial_forget_memory(const void *start);

/* The harness's own traffic, which no fault in an MPI_ procedure can reach. Collective. */

unsigned ranks_or(unsigned bits);
void ranks_barrier(void);
/* For values of a few bytes. */
void ranks_gather(const void *mine, size_t size, void *all);
bool ranks_share_memory(void);
