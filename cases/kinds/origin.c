/* The ways in which a case's process was launched, and the sessions that it has open. */
#include "suite.h"

#define AT_LAUNCH "system,mpi:win_allocate_shared"
#define FIRST "system,mpi:alloc_mem"
#define SECOND "mpi:win_allocate,system"

static const struct launch_setup launched = {"launched", {AT_LAUNCH}};
static const struct launch_setup unknown = {"unknown", {UNKNOWN ",system,mpi,mpi:alloc_mem"}};
static const struct launch_setup with_gpu = {"gpu", {"system,cuda:device,rocm:device"}};
static const struct launch_setup apart = {"apart", {FIRST, SECOND}};
static const struct launch_setup spawning = {"spawn", {AT_LAUNCH}};
static const struct launch_setup odd = {"odd"};
static const struct launch_setup lone = {"lone", .sessions_only = true};
static const struct launch_setup lone_launched = {
    "lone-launched", {AT_LAUNCH}, .sessions_only = true};

const struct origin origins[] = {
    {"world"},
    {"launched-world", &launched},
    {"launched-unknown", &unknown},
    {"launched-gpu", &with_gpu},
    {"launched-apart", &apart},
    {"spawning-world", &spawning},
    {"session", NULL, true},
    {"launched-session", &launched, true},
    {"first-session", NULL, true, 0, {FIRST, SECOND}},
    {"second-session", NULL, true, 1, {FIRST, SECOND}},
    {"lone-session", &lone, true},
    {"lone-launched-session", &lone_launched, true},
    {"lone-first-session", &lone, true, 0, {FIRST, SECOND}},
    {"odd-session", &odd, true},
};
const size_t origin_count = LENGTH(origins);

void open_origin(const struct origin *origin, struct probe *p)
{
    const struct check *check = p->trial->test->subject;
    const struct launch_setup *setup = origin->setup;
    if (setup && setup->requests[0] && p->trial->request_option) {
        p->launched = setup->requests[setup->requests[1] ? p->rank : 0];
        trial_note_sent("the launcher", p->trial->request_option, p->launched);
    } else if (setup && setup->requests[0] && setup != &spawning) {
        skip_if(!check->asks_about_option, "the launcher takes no request%s",
                setup->requests[1] ? " for each app context" : "");
    }
    if (!origin->is_session) {
        p->origin = predefined(MPI_COMM_WORLD);
        p->comm = MPI_COMM_WORLD;
        return;
    }
    struct object *sessions[2] = {0};
    for (size_t i = 0; i < 2 && origin->requests[i]; i++)
        sessions[i] = session_with(info_with(KINDS, origin->requests[i]));
    p->origin = sessions[0] ? sessions[origin->used] : session_with(MPI_INFO_NULL);
    p->comm = communicator_of(p->origin);
}
