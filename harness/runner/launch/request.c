#include "request.h"

#include "harness/base/clock.h"

#define RANKS 2

/* Whether the ranks start. They do not start MPI, so that only the launcher is asked. */
static bool starts(struct launcher *launcher, struct request request)
{
    struct words arguments = {0};
    words_add(&arguments, "hello");
    struct job job = launch_ranks(launcher, 0, RANKS, &arguments, &request);
    double deadline = seconds_now() + SECONDS_TO_START;
    int started = 0;
    for (struct frame frame; job_next(&job, deadline, &frame) == JOB_FRAME;) {
        started++;
        deadline = seconds_now() + SECONDS_TO_LEAVE;
    }
    job_finish(&job);
    exit_if_stopped();
    text_free(&job.printed);
    words_free(&arguments);
    return started == RANKS;
}

/* A launch may fail for a reason of its own, so one failure is no refusal. */
static bool accepts(struct launcher *launcher, struct request request)
{
    for (int attempt = 1; attempt < LAUNCH_ATTEMPTS; attempt++)
        if (starts(launcher, request))
            return true;
    return false;
}

static const char *find_option(struct launcher *launcher)
{
    static const char *const spellings[] = {"-memory-alloc-kinds", "--memory-alloc-kinds",
                                            "-mpi-memory-alloc-kinds", "--mpi-memory-alloc-kinds"};
    /* A launcher that takes any option has not been shown to know this one. */
    const struct request invented = {"--no-such-option", {"system"}};
    for (size_t i = 0; i < LENGTH(spellings); i++)
        if (accepts(launcher, (struct request){spellings[i], {"system"}}))
            return accepts(launcher, invented) ? NULL : spellings[i];
    return NULL;
}

struct request request_for(struct launcher *launcher, const char *const values[2])
{
    if (!*values[0])
        return (struct request){0};
    if (!launcher->knows_request_option)
        launcher->request_option = find_option(launcher);
    launcher->knows_request_option = true;
    struct request request = {launcher->request_option, {values[0], *values[1] ? values[1] : NULL}};
    if (request.option && request.values[1] && !accepts(launcher, request))
        request.option = NULL;
    return request;
}

void request_gpu_kinds(struct launcher *launcher)
{
    const struct vendor *vendor = launcher->gpu.vendor;
    static struct text kinds;
    text_printf(&kinds, "system,mpi,%s", vendor->name);
    for (const char *const *kind = memory_kinds; *kind; kind++)
        if (vendor_of(*kind) == vendor)
            text_printf(&kinds, ",%s", *kind);
    launcher->gpu_request = request_for(launcher, (const char *const[]){kinds.chars, ""});
}
