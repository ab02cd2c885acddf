#include "discovery.h"

#include "harness/base/clock.h"
#include "harness/base/install.h"
#include "harness/base/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Two, so that a launcher of another MPI shows as a world of one. */
#define DISCOVERY_RANKS 2

/*
 * Launches until `take` has seen all that it needs, which it says by returning true. Returns false
 * if a launch fails and has printed `excuse`, which may be NULL.
 */
static bool ask(struct launcher *launcher, struct words arguments,
                bool (*take)(const struct frame *, void *), void *answer, const char *excuse)
{
    bool answered = false;
    bool excused = false;
    for (int attempt = 1; !answered && !excused; attempt++) {
        struct job job = launch_ranks(launcher, DISCOVERY_RANKS, &arguments, NULL);
        double deadline = seconds_now() + SECONDS_TO_START;
        struct frame frame;
        enum job_event event;
        while ((event = job_next(&job, deadline, &frame)) == JOB_FRAME) {
            exit_if_refused(launcher, &frame, DISCOVERY_RANKS);
            if (take(&frame, answer)) {
                answered = true;
                deadline = seconds_now() + SECONDS_TO_LEAVE;
            }
        }
        int status = job_finish(&job);
        exit_if_stopped();
        excused = excuse && strstr(text_string(&job.printed), excuse);
        if (!answered && !excused && (attempt == LAUNCH_ATTEMPTS || event == JOB_TIMEOUT))
            exit_for_failed_launches(launcher, &job, DISCOVERY_RANKS, status, event == JOB_TIMEOUT);
        text_free(&job.printed);
    }
    words_free(&arguments);
    return answered;
}

static bool take_probe(const struct frame *frame, void *answer)
{
    char **why_not = answer;
    if (!frame_is(frame, "gpu", 2))
        return false;
    if (strcmp(frame->fields[0], "yes") != 0 && !*why_not)
        *why_not = formatted("%s", frame->fields[1]);
    return true;
}

static bool is_built(const char *pattern, const char *vendor)
{
    char *name = replaced(pattern, "VENDOR", vendor);
    char *path = installed_path(name);
    bool built = access(path, F_OK) == 0;
    free(path);
    free(name);
    return built;
}

#define BACKEND "lib/mpikinds/backend-VENDOR.so"
#define EMULATOR "lib/mpikinds/emulated-VENDOR"

/* NULL if every launched rank sees a real GPU of the vendor, else why not. */
static char *probe(struct launcher *launcher, const char *vendor)
{
    struct words arguments = {0};
    words_add(&arguments, "probe");
    words_add(&arguments, vendor);
    char *why_not = NULL;
    if (!ask(launcher, arguments, take_probe, &why_not, "libcuda.so.1: cannot open"))
        return formatted("the launcher needs libcuda.so.1, which is not installed");
    return why_not;
}

/* A launcher that is linked to the driver, as MVAPICH's is, needs one to start at all. */
static void offer_emulator_to_launcher(struct launcher *launcher)
{
    char *name = replaced(EMULATOR, "VENDOR", launcher->gpu_vendor);
    char *folder = installed_path(name);
    const char *old = getenv("LD_LIBRARY_PATH");
    old = old ? old : "";
    words_take(&launcher->environment,
               formatted("LD_LIBRARY_PATH=%s%s%s", old, *old ? ":" : "", folder));
    free(folder);
    free(name);
}

static void emulate(struct launcher *launcher, const char *vendor)
{
    launcher->gpu_vendor = vendor;
    launcher->emulated = true;
    offer_emulator_to_launcher(launcher);
}

static void choose_any_gpu(struct launcher *launcher)
{
    static const char *const vendors[] = {"cuda", "rocm"};
    const char *first_built = NULL;
    struct text reasons = {0};
    for (size_t i = 0; i < LENGTH(vendors) && !launcher->gpu_vendor; i++) {
        if (!is_built(BACKEND, vendors[i]))
            continue;
        char *why_not = probe(launcher, vendors[i]);
        launcher->gpu_vendor = why_not ? NULL : vendors[i];
        text_printf(&reasons, "%s%s", first_built ? "; " : "", why_not ? why_not : "");
        first_built = first_built ? first_built : vendors[i];
        free(why_not);
    }
    if (!first_built) {
        puts("No GPU is used: this build has no backend, as CMake found no CUDA or HIP headers.");
    } else if (!launcher->gpu_vendor) {
        printf("The ranks see no real GPU (%s), so the software GPU is used.\n",
               text_string(&reasons));
        emulate(launcher, first_built);
    }
    text_free(&reasons);
}

void choose_gpu(struct launcher *launcher, const char *wanted)
{
    if (strcmp(wanted, "auto") == 0)
        choose_any_gpu(launcher);
    if (strcmp(wanted, "auto") == 0 || strcmp(wanted, "none") == 0)
        return;
    bool emulated = strchr(wanted, '-');
    const char *vendor = emulated ? strchr(wanted, '-') + 1 : wanted;
    if (!is_built(emulated ? EMULATOR : BACKEND, vendor))
        die("--gpu %s: this build has no %s backend, as CMake found no %s headers", wanted, vendor,
            strcmp(vendor, "cuda") == 0 ? "CUDA" : "HIP");
    const char *why_not = emulated ? NULL : probe(launcher, vendor);
    if (why_not)
        die("--gpu %s: the ranks see no such GPU (%s)", wanted, why_not);
    launcher->gpu_vendor = vendor;
    if (emulated)
        emulate(launcher, vendor);
}

static bool take_fact(const struct frame *frame, void *answer)
{
    struct facts *facts = answer;
    const struct {
        const char *name;
        char **value;
    } slots[] = {
        {"library", &facts->library},           {"library_build", &facts->library_build},
        {"library_path", &facts->library_path}, {"mpi_version", &facts->mpi_version},
        {"memory_kinds", &facts->memory_kinds}, {"gpu_switch", &facts->gpu_switch},
        {"gpu_name", &facts->gpu_name},         {"gpu_driver", &facts->gpu_driver},
        {"gpu_runtime", &facts->gpu_runtime},   {"evidence", &facts->evidence},
        {"gpu_advice", &facts->gpu_advice},     {"placement", &facts->placement},
    };
    if (frame_is(frame, "query", 2) && !strstr(text_string(&facts->queries), frame->fields[0])) {
        json_key(&facts->queries, frame->fields[0]);
        json_bool(&facts->queries, strcmp(frame->fields[1], "true") == 0);
    }
    for (size_t i = 0; i < LENGTH(slots) && frame_is(frame, "fact", 2); i++) {
        if (strcmp(frame->fields[0], slots[i].name) == 0) {
            free(*slots[i].value);
            *slots[i].value = formatted("%s", frame->fields[1]);
        }
    }
    return facts->library && facts->library_build && facts->library_path && facts->mpi_version &&
           facts->evidence;
}

struct facts discover(struct launcher *launcher)
{
    struct facts facts = {0};
    ask(launcher, worker_arguments(launcher, "discover", DISCOVERY_RANKS, NULL), take_fact, &facts,
        NULL);
    return facts;
}
