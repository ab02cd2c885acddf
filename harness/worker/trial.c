/* This rank's verdict on the running case. A failure is also sent at once, in case the job dies. */
#include "harness/common/frame.h"
#include "worker.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MAX_NOTED_BYTES 2048
/* Cases that end in an error keep their buffers, and GPUs are shared. */
#define MAX_LEAKED_BYTES (128 << 20)

static struct {
    bool running, twin, had_error;
    size_t position;
    int rank;
    const char *prerequisite;
    struct emulator_counts before;
    struct verdict verdict;
} current;

static void announce(void)
{
    struct frame_writer writer;
    writer.length = 0;
    frame_begin(&writer, "failing");
    frame_add_number(&writer, current.position);
    frame_add_number(&writer, current.twin);
    frame_add_verdict(&writer, &current.verdict);
    frame_end(&writer);
    frame_flush(&writer);
}

bool trial_is_running(void)
{
    return current.running;
}

bool trial_would_report(enum outcome outcome)
{
    return current.running && outcome > current.verdict.outcome;
}

static void report(enum outcome outcome, const char *format, va_list arguments)
{
    struct verdict *verdict = &current.verdict;
    verdict->spoils_job |=
        is_failure(outcome) && outcome != OUTCOME_HOST_ACCESS && outcome != OUTCOME_VIOLATION;
    if (!trial_would_report(outcome))
        return;
    verdict->outcome = outcome;
    int length = 0;
    if (outcome > OUTCOME_SKIPPED)
        length = snprintf(verdict->message, sizeof verdict->message, "rank %d: ", current.rank);
    vsnprintf(verdict->message + length, sizeof verdict->message - (size_t)length, format,
              arguments);
    if (outcome <= OUTCOME_SKIPPED)
        return;

    COPY_STRING(verdict->blocked_by, current.prerequisite ? current.prerequisite : "");
    announce();
}

#define REPORT(outcome, format)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    report(outcome, format, arguments);                                                            \
    va_end(arguments)

void trial_fail(enum outcome outcome, const char *format, ...)
{
    REPORT(outcome, format);
}

void trial_skip(const char *format, ...)
{
    COPY_STRING(current.verdict.skip_reason, "not-applicable");
    REPORT(OUTCOME_SKIPPED, format);
}

void trial_observe(const char *reading, const char *format, ...)
{
    if (trial_would_report(OUTCOME_OBSERVED))
        COPY_STRING(current.verdict.reading, reading);
    REPORT(OUTCOME_OBSERVED, format);
}

void trial_abandon(const char *format, ...)
{
    /* After a failure, trouble in the suite is more likely its effect than a reason to doubt it. */
    if (!is_failure(current.verdict.outcome)) {
        REPORT(OUTCOME_INCONCLUSIVE, format);
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(EXIT_SETUP);
}

/* The suite launches no kernel, so such an error is the library's doing. It fails the case. */
static bool gpu_is_broken(void)
{
    const char *fault = gpu ? gpu->lasting_fault() : NULL;
    if (fault)
        trial_fail(OUTCOME_CRASH, "the GPU has a lasting error: %s", fault);
    return fault;
}

void need_memory(const char *failure)
{
    if (failure && gpu_is_broken())
        trial_abandon("the GPU is out of use");
    if (failure)
        trial_abandon("the suite could not handle its memory: %s", failure);
}

void trial_leave_job(void)
{
    current.verdict.leaves_job = true;
}

void trial_moved_no_data(void)
{
    current.verdict.idle = true;
}

static void note_exchange(const char *direction, const char *call, const char *key,
                          const char *value)
{
    if (!current.running || current.rank != 0 || current.twin)
        return;
    char shown[MAX_NOTED_BYTES + 48];
    size_t length = strlen(value);
    snprintf(shown, sizeof shown, length > MAX_NOTED_BYTES ? "%.*s... (%zu bytes)" : "%.*s",
             MAX_NOTED_BYTES, value, length);
    struct frame_writer writer;
    writer.length = 0;
    frame_begin(&writer, "exchange");
    const char *fields[] = {direction, call, key, shown};
    for (size_t i = 0; i < LENGTH(fields); i++)
        frame_add(&writer, fields[i]);
    frame_end(&writer);
    frame_flush(&writer);
}

void trial_note_sent(const char *call, const char *key, const char *value)
{
    note_exchange("sent", call, key, value);
}

void trial_note_returned(const char *call, const char *key, const char *value)
{
    note_exchange(value ? "returned" : "absent", call, key, value ? value : "");
}

void trial_measure(const char *name, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.9g", value);
    if (current.rank == 0 && !current.twin)
        frame_send("measurement", name, digits);
}

bool trial_check(int code, const char *procedure)
{
    if (code == MPI_SUCCESS)
        return true;
    current.had_error = true;
    int class = code;
    int length = 0;
    char text[MPI_MAX_ERROR_STRING + 1] = "";
    PMPI_Error_class(code, &class);
    PMPI_Error_string(code, text, &length);
    for (char *newline = text; (newline = strchr(newline, '\n'));)
        *newline = ' ';
    trial_fail(OUTCOME_ERROR, "%s returned error class %d: %s", procedure, class, text);
    return false;
}

bool trial_check_prerequisite(int code, const char *procedure)
{
    const char *outer = current.prerequisite;
    current.prerequisite = outer ? outer : procedure;
    bool succeeded = trial_check(code, procedure);
    current.prerequisite = outer;
    return succeeded;
}

void trial_need(int code, const char *procedure)
{
    if (!trial_check_prerequisite(code, procedure))
        trial_abandon("the case cannot go on without %s", procedure);
}

bool trial_has_failed(void)
{
    return current.verdict.outcome >= OUTCOME_SKIPPED;
}

bool trial_had_error(void)
{
    return current.had_error;
}

static void announce_prerequisite(const char *procedure)
{
    char position[24];
    snprintf(position, sizeof position, "%zu", current.position);
    if (current.rank == 0)
        frame_send("prerequisite", position, procedure);
}

void trial_begin_prerequisite(const char *procedure)
{
    current.prerequisite = procedure;
    announce_prerequisite(procedure);
}

bool trial_end_prerequisite(void)
{
    bool failed = ranks_or(trial_has_failed());
    current.prerequisite = NULL;
    announce_prerequisite("");
    return !failed;
}

static void on_emulator_limit(enum emulator_limit limit, const char *call)
{
    static char unmodelled_call[96];
    if (limit == EMULATOR_KERNEL) {
        trial_fail(OUTCOME_INCONCLUSIVE, "the software GPU runs no kernels (%s)", call);
    } else if (strcmp(unmodelled_call, call) != 0) {
        COPY_STRING(unmodelled_call, call);
        frame_send("unmodelled", call, "");
    }
}

void trial_watch_emulator(void)
{
    const struct emulator_control *emulator = gpu_emulator();
    if (emulator)
        emulator->observe_limits(on_emulator_limit);
}

void trial_start(size_t position, bool twin, int rank)
{
    memset(&current, 0, sizeof current);
    current.position = position;
    current.twin = twin;
    current.rank = rank;
    current.before = gpu_counts_of_others();
    current.running = true;
}

struct verdict trial_finish(void)
{
    struct emulator_counts now = gpu_counts_of_others();
    current.verdict.runtime_copies = now.copies - current.before.copies;
    current.verdict.ipc_copies = now.ipc_copies - current.before.ipc_copies;
    current.verdict.touched_by_cpu = now.touched_buffers > current.before.touched_buffers;
    if (gpu_is_broken() || gpu_bytes_held() > MAX_LEAKED_BYTES)
        trial_leave_job();
    struct verdict merged = ranks_merge(&current.verdict);
    current.running = false;
    return merged;
}
