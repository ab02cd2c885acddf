#include "policy_model.h"

#include "tests/expect.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ATTEMPTS 1024

static struct {
    const char *model;
    struct catalogue catalogue;
    struct case_entry entries[MAX_MODEL_CASES];
    size_t place[MAX_MODEL_CASES]; /* of each case's letter */
    struct cell cells[MAX_MODEL_CASES];
    char names[MAX_MODEL_CASES][8], group_names[MAX_MODEL_CASES][24];
    char variants[2 * MAX_MODEL_CASES][8];
    struct group groups[MAX_MODEL_CASES];
    struct attempt journal[MAX_ATTEMPTS];
    struct model_run run;
} world;

/* What a job's earlier steps have done to the library. */
struct process {
    bool poisoned;
    unsigned windows, own_calls;
};

static void build_catalogue(const char *model)
{
    memset(&world, 0, sizeof world);
    world.model = model;
    size_t cell = 0;
    size_t group = 0;
    size_t count = 0;
    for (size_t at = 0; model[at]; at++) {
        cell += model[at] == ' ' || model[at] == '|';
        group += model[at] == '|';
        snprintf(world.names[cell], sizeof world.names[cell], "P%zu", cell);
        bool on_gpu = model[at] == '*' || world.cells[cell].vendor;
        world.cells[cell] = (struct cell){cell, world.names[cell], "", on_gpu ? "gpu" : "system",
                                          on_gpu ? vendors : NULL};
        world.groups[group].index = group;
        snprintf(world.group_names[group], sizeof world.group_names[group], "%04zu", group);
        world.groups[group].name = world.group_names[group];
        world.groups[group].runs_alone |= model[at] == '@';
        if (strchr(" |*", model[at]))
            continue;
        world.place[count] = at;
        snprintf(world.variants[at], sizeof world.variants[at], "%u", (unsigned char)at);
        world.entries[count++] = (struct case_entry){
            .reading_if_failed = model[at] == 'q' ? FAILS : "",
            .variant = model[at] == 'F' || model[at] == 'G' ? "shared" : world.variants[at],
            .features = "",
            .tier = model[at] == 'F' ? TIER_COMBINATION : TIER_NONE,
            .prerequisite = model[at] == 'B' ? "window" : "",
            .why_absent = model[at] == '-' ? "absent" : NULL,
            .cell = &world.cells[cell],
            .group = &world.groups[group]};
    }
    world.catalogue = (struct catalogue){
        .entries = world.entries, .count = count, .cell_count = cell + 1, .group_count = group + 1};
}

static bool has_run_before(const struct step *step)
{
    for (size_t i = 0; i < world.run.attempts; i++)
        if (world.journal[i].step.entry == step->entry)
            return true;
    return false;
}

static bool cell_has(const struct cell *cell, char letter)
{
    for (size_t i = 0; i < world.catalogue.count; i++)
        if (world.entries[i].cell == cell && world.model[world.place[i]] == letter)
            return true;
    return false;
}

static struct verdict behaviour(const struct step *step, struct process *process)
{
    const struct verdict pass = {OUTCOME_PASS};
    const struct verdict wrong = {OUTCOME_WRONG_DATA, .taints_job = true};
    const struct verdict crash = {OUTCOME_CRASH, .cause = {SIGSEGV, .function = "f"}};
    const struct verdict aborted = {OUTCOME_CRASH, .cause = {SIGABRT, .function = "f"}};
    const struct verdict setup_only = {OUTCOME_SKIPPED, .reason = SETUP_ONLY};
    const struct verdict window_aborts = {OUTCOME_CRASH, .blocked_by = "window",
                                          .cause.signal = SIGABRT};
    const struct verdict window_refused = {OUTCOME_ERROR, .taints_job = true,
                                           .blocked_by = "window"};
    bool control = step->mode == STEP_CONTROL;
    bool setup = step->mode == STEP_SETUP;
    switch (world.model[world.place[step->entry - world.entries]]) {
    /* These fail on any memory. A 'q' asks an open question. All of 'F' and 'G' have the same
     * values. */
    case 'W':
    case 'F':
    case 'q': return wrong;
    case 'C': return crash;
    case 'A': return aborted;
    case 'G':
    case 'H': return (struct verdict){OUTCOME_HANG};
    /* These fail on GPU memory alone. */
    case 'w': return control ? pass : wrong;
    case 'c': return control ? pass : crash;
    case 't': return control ? pass : (struct verdict){OUTCOME_HOST_ACCESS};
    case 'b': return control ? pass : window_refused;
    case 'k': return control ? crash : (struct verdict){OUTCOME_HOST_ACCESS};
    /* These fail at their first attempt. */
    case '1': return has_run_before(step) ? pass : aborted;
    case 'h': return has_run_before(step) ? pass : (struct verdict){OUTCOME_HANG};
    case 'x': return !has_run_before(step) ? window_aborts : setup ? setup_only : pass;
    case 'B': return window_aborts;
    case 'u': return (struct verdict){OUTCOME_PASS, .unmodelled = "call"};
    case 'U': return (struct verdict){OUTCOME_ERROR, .unmodelled = "call"};
    case 'l': return (struct verdict){OUTCOME_PASS, .leaves_job = true};
    /* These depend on their job: 'P' poisons it for any 'a' or 'e' and for a 'v' of another cell,
     * and the others cannot do a thing twice. */
    case 'P': process->poisoned = true; return wrong;
    case 'v': return process->poisoned && !cell_has(step->entry->cell, 'P') ? wrong : pass;
    case 'a': return process->poisoned ? aborted : pass;
    case 'e': return process->poisoned ? (struct verdict){OUTCOME_ERROR} : pass;
    case '2': return process->own_calls++ ? aborted : pass;
    case 's': return process->windows++ ? window_aborts : setup ? setup_only : pass;
    default: return pass;
    }
}

static char letter_of(const struct result *result)
{
    static const char of_outcomes[OUTCOME_COUNT + 1] = ".o?HCVWETI";
    const char *reason = result->verdict.reason;
    if (result->verdict.outcome == OUTCOME_SKIPPED)
        return strcmp(reason, BLOCKED) == 0 ? 'B' : strcmp(reason, ABSENT) == 0 ? '-' : '_';
    if (result->verdict.outcome == OUTCOME_PASS && result->earlier.retried)
        return result->earlier.flaky ? 'f' : 'r';
    if (strcmp(reason, "no-control") == 0)
        return 'N';
    return result->on_repeat ? 'R' : of_outcomes[result->verdict.outcome];
}

static void record(void *unused, const struct result *result)
{
    (void)unused;
    char *letter = &world.run.results[world.place[result->entry - world.entries]];
    EXPECT_EQUAL(*letter, '!'); /* it has no result yet */
    *letter = letter_of(result);
}

static struct policy *resume(bool isolate)
{
    snprintf(world.run.results, sizeof world.run.results, "%s", world.model);
    for (size_t i = 0; i < world.catalogue.count; i++)
        world.run.results[world.place[i]] = '!';
    struct policy *policy =
        policy_create(&world.catalogue, (struct policy_settings){isolate, isolate, record});
    for (size_t i = 0; i < world.run.attempts; i++)
        policy_take(policy, &world.journal[i]);
    return policy;
}

struct model_job {
    const struct step *steps;
    size_t count, done; /* the count is 0 while its slot is free */
    unsigned number;
    struct process process;
};

static unsigned fill_slots(struct policy *policy, struct model_job *jobs, unsigned slots)
{
    unsigned running = 0;
    bool one_runs_alone = false;
    for (unsigned slot = 0; slot < slots; slot++)
        running += jobs[slot].count > 0;
    for (unsigned slot = 0; slot < slots; slot++) {
        struct model_job *job = &jobs[slot];
        if (!job->count) {
            *job = (struct model_job){.number = world.run.jobs + 1};
            job->count = policy_plan(policy, slot, slots - running, &job->steps);
            running += job->count > 0;
            world.run.jobs += job->count > 0;
        }
        one_runs_alone |= job->count && job->steps->entry->group->runs_alone;
    }
    EXPECT(!one_runs_alone || running == 1);
    world.run.most_at_once = running > world.run.most_at_once ? running : world.run.most_at_once;
    return running;
}

static void run_step(struct policy *policy, struct model_job *job, unsigned slot)
{
    if (world.run.attempts == MAX_ATTEMPTS)
        abort();
    const struct step *step = &job->steps[job->done++];
    struct attempt attempt = {*step, job->number, slot, .verdict = behaviour(step, &job->process)};
    attempt.ended_job =
        attempt.verdict.outcome == OUTCOME_CRASH || attempt.verdict.outcome == OUTCOME_HANG;
    world.journal[world.run.attempts++] = attempt;
    if (!policy_take(policy, &attempt) || job->done == job->count) {
        policy_release(policy, slot);
        job->count = 0;
    }
}

/* The jobs move in a random order. Returns false if the run is interrupted. */
static bool run_jobs(struct policy *policy, unsigned slots, size_t interruption)
{
    struct model_job jobs[MAX_MODEL_SLOTS] = {0};
    while (fill_slots(policy, jobs, slots)) {
        unsigned slot = slots > 1 ? random_below(slots) : 0;
        while (!jobs[slot].count)
            slot = (slot + 1) % slots;
        run_step(policy, &jobs[slot], slot);
        if (world.run.attempts == interruption) {
            for (slot = 0; slot < slots; slot++)
                policy_release(policy, slot);
            return false;
        }
    }
    return true;
}

struct model_run run_model(const char *model, struct model_settings settings)
{
    build_catalogue(model);
    size_t interruption = settings.first_interruption;
    for (bool finished = false; !finished; interruption += settings.stride) {
        struct policy *policy = resume(settings.isolate);
        finished = run_jobs(policy, settings.slots ? settings.slots : 1, interruption);
        policy_free(policy);
        interruption = settings.stride ? interruption : 0;
    }
    return world.run;
}
