/* The ways in which a case's process was launched, and the sessions that it has open. */
#include "keys.h"

#define AT_LAUNCH "system,mpi:win_allocate_shared"
#define FIRST "system,mpi:alloc_mem"
#define SECOND "mpi:win_allocate,system"

static const struct launch_setup launched = {"launched", {AT_LAUNCH}};
static const struct launch_setup unknown = {"unknown", {UNKNOWN ",system,mpi,mpi:alloc_mem"}};
static const struct launch_setup with_gpu = {"gpu", {"system," GPU_DEVICE_KINDS}};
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
    {0},
};

bool admit_origin(struct test_case *test_case, const struct axis *axis, size_t index)
{
    test_case->needs.setup = origins[index].setup;
    test_case->absent = origins[index].is_session && !library_has("MPI_Session_init");
    test_case->about_kind_keys = true;
    test_case->outlasts_crashes = true;
    test_case->prerequisite = origins[index].setup == &spawning ? "MPI_Comm_spawn" : NULL;
    return axis->filter & 1U << index;
}

void open_origin(const void *row)
{
    const struct origin *origin = row;
    unsigned filter = current.test_case->test->axes[0].filter;
    given = (struct given){0};
    const struct launch_setup *setup = origin->setup;
    if (setup && setup->requests[0] && current.request_option) {
        given.launched = setup->requests[setup->requests[1] ? current.rank : 0];
        test_note_sent("the launcher", current.request_option, given.launched);
    } else if (setup && setup->requests[0] && setup != &spawning) {
        skip_if(!(filter & EVEN_IF_REFUSED), "the launcher takes no request%s",
                setup->requests[1] ? " for each app context" : "");
    }
    if (!origin->is_session) {
        given.origin = predefined(MPI_COMM_WORLD);
        given.comm = MPI_COMM_WORLD;
        return;
    }
    struct object *sessions[2] = {0};
    for (size_t i = 0; i < 2 && origin->requests[i]; i++)
        sessions[i] = session_with(info_with(KINDS, origin->requests[i]));
    given.origin = sessions[0] ? sessions[origin->used] : session_with(MPI_INFO_NULL);
    given.comm = communicator_of(given.origin);
}
