/* The suites that are linked in, and their cases as a catalogue or as one launch's plan. */
#include "harness/common/frame.h"
#include "harness/common/plan.h"
#include "kinds/grammar.h"
#include "worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct suite {
    const char *name;
    void (*enumerate)(case_sink *emit);
} * suites;
static size_t suite_count;

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct suite *)a)->name, ((const struct suite *)b)->name);
}

void register_suite(const char *name, void (*enumerate)(case_sink *emit))
{
    suites = grown(suites, suite_count, sizeof *suites);
    suites[suite_count++] = (struct suite){name, enumerate};
    qsort(suites, suite_count, sizeof *suites, by_name);
}

static void (*spawned_body)(MPI_Comm parent);

void register_spawned(void (*body)(MPI_Comm parent))
{
    spawned_body = body;
}

void run_spawned(MPI_Comm parent)
{
    spawned_body(parent);
}

static const struct suite *enumerating;

static size_t vendor_length(const char *memory)
{
    return kind_is_gpu(memory) ? strcspn(memory, ":") : 0;
}

/* A name that is the same for exactly the cases that can share a job. It is SUITE/VENDOR/NEEDS.
 */
static const char *group_of(const struct test_case *test)
{
    const struct launch_needs *needs = &test->needs;
    static struct text name;
    char flags[] = {'/', (char)('0' + needs->ranks), needs->threads ? 't' : '-',
                    needs->gpu_after_mpi ? 'g' : '-', '\0'};
    text_truncate(&name, 0);
    text_add(&name, enumerating->name);
    text_add(&name, "/");
    text_add_bytes(&name, test->memory, vendor_length(test->memory));
    text_add(&name, flags);
    text_add(&name, needs->setup ? needs->setup->name : "");
    return name.chars;
}

static struct frame_writer catalogue;

static void add_optional(const char *field)
{
    frame_add(&catalogue, field ? field : "");
}

static void print_case(const struct test_case *test)
{
    static struct text id;
    static struct text variant;
    text_truncate(&id, 0);
    text_truncate(&variant, 0);
    test->describe(test, &id, &variant);

    frame_begin(&catalogue, "case");
    frame_add(&catalogue, text_string(&id));
    add_optional(test->procedure);
    add_optional(test->clause);
    frame_add(&catalogue, test->memory);
    frame_add(&catalogue, text_string(&variant));
    add_optional(test->reading_if_failed);
    frame_add(&catalogue, group_of(test));
    frame_add_number(&catalogue, (uint64_t)test->needs.ranks);
    frame_add_number(&catalogue, test->profile);
    frame_add_number(&catalogue, test->absent);
    frame_add_number(&catalogue, test->moves_data);
    frame_add_number(&catalogue, test->optional);
    frame_add_number(&catalogue, test->time_factor ? (uint64_t)test->time_factor : 1);
    frame_add_number(&catalogue, test->about_kind_keys);
    add_optional(test->prerequisite);
    frame_add_number(&catalogue, test->outlasts_crashes);
    frame_end(&catalogue);

    const struct launch_setup *setup = test->needs.setup;
    if (setup) {
        frame_begin(&catalogue, "setup");
        frame_add(&catalogue, group_of(test));
        add_optional(setup->requests[0]);
        add_optional(setup->requests[1]);
        frame_end(&catalogue);
    }
}

void print_catalogue(void)
{
    for (enumerating = suites; enumerating < suites + suite_count; enumerating++)
        enumerating->enumerate(print_case);
    frame_flush(&catalogue);
}

static struct {
    const char *group;
    struct plan_reader plan;
    size_t position, count;
    struct planned_case *cases;
} picking;

bool suite_wants(const char *memory)
{
    const char *vendor = picking.group ? strchr(picking.group, '/') + 1 : NULL;
    return !vendor || (strcspn(vendor, "/") == vendor_length(memory) &&
                       strncmp(vendor, memory, vendor_length(memory)) == 0);
}

static void pick_case(const struct test_case *test)
{
    if (strcmp(group_of(test), picking.group) != 0)
        return;
    if (plan_has_next(&picking.plan)) {
        picking.cases = grown(picking.cases, picking.count, sizeof *picking.cases);
        picking.cases[picking.count++] = (struct planned_case){*test, picking.position};
    }
    picking.position++;
}

struct planned_case *planned_cases(const char *group, const char *plan, size_t *count)
{
    picking.group = group;
    picking.plan.rest = plan;
    for (enumerating = suites; enumerating < suites + suite_count; enumerating++)
        if (strncmp(group, enumerating->name, strlen(enumerating->name)) == 0)
            enumerating->enumerate(pick_case);
    *count = picking.count;
    return picking.cases;
}
