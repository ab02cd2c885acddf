/* The state of one `mpikinds run`, and the parts that work on it. */
#pragma once

#include "catalogue.h"
#include "harness/runner/launch/discovery.h"
#include "harness/runner/options/baseline.h"
#include "notes.h"

struct example {
    size_t count;
    const struct case_entry *entry;
    char *message;
};

struct tally {
    size_t recorded, absent, blocked, retried;
    struct example outcomes[OUTCOME_COUNT];
    struct example against; /* the cases that make the run exit 1 */
    size_t device_passes, device_failures;
    size_t launched, to_launch; /* by this process, for the time left */
};

struct run {
    struct options options;
    struct catalogue catalogue;
    struct launcher launcher;
    struct facts facts;
    struct baseline baseline;
    struct tally tally;
    struct words unmodelled;      /* the calls that the software GPU could not answer */
    struct words confirmed;       /* crashes that have ended a job as its first case */
    struct words failing_on_host; /* procedures */
    const char *io_dir;
    int records; /* the descriptor of results.jsonl */
    double started, earlier_seconds;
};

/* A case's final result. */
struct result {
    struct verdict verdict;
    double seconds;
    bool ended_job;
    const struct notes *notes; /* may be NULL */
};

/* --- folder.c: the files of a results folder --- */

/* Exits, before anything is launched, if the folder cannot take this run. */
void folder_check(const struct options *options);
/* Makes the folder this run's. With --resume, reads what it holds. */
void folder_open(struct run *run);
void folder_save_manifest(const struct run *run, bool complete);
void folder_append_record(const struct run *run, const struct text *line);
/* Keeps what the library printed during a case, and returns the file's name in the folder. */
char *folder_keep_log(const struct run *run, const struct case_entry *entry,
                      const struct text *printed);
/* Makes a folder for file cases inside `parent`, until exit. Returns its absolute path. */
const char *folder_for_io(const char *parent);

/* --- manifest.c: run.json --- */

char *manifest_json(const struct run *run, bool complete);
/* Takes over an earlier manifest's counts. Exits if that run was configured differently. */
void manifest_resume(struct run *run, const char *earlier, const char *path);

/* --- records.c: results.jsonl --- */

/* Whether the rules for the memory kind keys bind this library. */
bool knows_kind_keys(const struct run *run);
void record_result(struct run *run, struct case_entry *entry, const struct result *result);
/* Counts the records of an earlier run, and returns how many bytes of the file are whole. */
size_t records_resume(struct run *run, const char *path);

/* --- schedule.c --- */

/* Runs every case that has no record yet, unless a signal stops the runner first. */
void run_remaining_cases(struct run *run);
/* Starts the worker on some cases of a group. It takes over `plan`. The rest may be NULL. */
struct job launch_group(struct run *run, const struct group *group, char *plan,
                        char *const *rank_settings, const char *worker_option);

/* --- progress.c --- */

void progress_note(struct run *run, const struct case_entry *entry, const struct verdict *verdict);
void progress_clear(void);

/* --- summary.c --- */

void tally_add(struct run *run, const struct case_entry *entry, const struct verdict *verdict,
               bool required);
void print_heading(const struct run *run);
/* Returns the exit status of the run. */
int print_summary(const struct run *run);

/* --- debug.c --- */

int debug_case(struct run *run);
