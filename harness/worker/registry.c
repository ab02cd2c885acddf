/* The tests that are linked in, and their cases as a catalogue or as one launch group. */
#include "harness/protocol/frame.h"
#include "kinds/grammar.h"
#include "worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct test **tests;
static size_t test_count;

void register_test(const struct test *test)
{
    tests = grown(tests, test_count, sizeof(void *));
    tests[test_count++] = test;
}

static size_t suite_length(const struct test *test)
{
    return strcspn(test->topic, "/");
}

/* What follows the suite in its ids. */
static const char *subject_of(const struct test *test)
{
    return strchr(test->topic, '/') ? strchr(test->topic, '/') + 1 : test->clause;
}

/* The linker's order must not show in the catalogue. */
static int in_catalogue_order(const void *left, const void *right)
{
    const struct test *a = *(const struct test *const *)left;
    const struct test *b = *(const struct test *const *)right;
    int order = strncmp(a->topic, b->topic, suite_length(a));
    order = order ? order : a->runs_last - b->runs_last;
    order = order ? order : strverscmp(subject_of(a), subject_of(b));
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->clause, b->clause);
    return order ? order : (int)a->axes[0].filter - (int)b->axes[0].filter;
}

static void sort_tests(void)
{
    qsort(tests, test_count, sizeof(void *), in_catalogue_order);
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

static size_t vendor_length(const char *memory)
{
    return kind_is_gpu(memory) ? strcspn(memory, ":") : 0;
}

/* A cell runs its corners, and then each tier with its leading cases first. */
static unsigned stage_of(const struct test_case *test)
{
    if (test->tier == TIER_NONE)
        return 0;
    return test->profile == PROFILE_QUICK ? 1 : 2 * test->tier - test->leads;
}

/* A name that is the same for exactly the cases that can share a job. It is SUITE/VENDOR/NEEDS. */
static const char *group_of(const struct test_case *test)
{
    const struct launch_needs *needs = &test->needs;
    static struct text name;
    char flags[] = {'/',
                    (char)('0' + needs->ranks / 10),
                    (char)('0' + needs->ranks % 10),
                    needs->threads ? 't' : '-',
                    needs->gpu_after_mpi   ? 'g'
                    : needs->runtime_first ? 'r'
                                           : '-',
                    (char)('0' + needs->gpus),
                    test->test->runs_alone ? 'a' : '-',
                    test->profile == PROFILE_NONE ? 'n' : '-',
                    '\0'};
    text_truncate(&name, 0);
    text_add_bytes(&name, test->test->topic, suite_length(test->test));
    text_add(&name, "/");
    text_add_bytes(&name, test->memory, vendor_length(test->memory));
    text_add(&name, flags);
    text_add(&name, needs->setup ? needs->setup->name : "");
    return name.chars;
}

static struct frame_writer catalogue;
static size_t printed_test; /* its index */

static void add_optional(const char *field)
{
    frame_add(&catalogue, field ? field : "");
}

static void print_case(const struct test_case *test)
{
    const struct description *description = describe_case(test);
    frame_begin(&catalogue, "case");
    frame_add(&catalogue, text_string(&description->id));
    add_optional(test->procedure);
    add_optional(test->clause);
    frame_add(&catalogue, test->memory);
    frame_add(&catalogue, text_string(&description->variant));
    add_optional(test->reading_if_failed);
    frame_add(&catalogue, group_of(test));
    frame_add_number(&catalogue, (uint64_t)test->needs.ranks);
    frame_add_number(&catalogue, test->profile);
    frame_add_number(&catalogue, test->absent);
    frame_add_number(&catalogue, test->moves_data);
    frame_add_number(&catalogue, test->optional);
    frame_add_number(&catalogue, test->time_factor ? (uint64_t)test->time_factor : 1);
    frame_add_number(&catalogue, (uint64_t)test->test->seconds);
    frame_add_number(&catalogue, test->copies);
    frame_add_number(&catalogue, test->about_kind_keys);
    add_optional(test->prerequisite);
    frame_add_number(&catalogue, test->outlasts_crashes);
    frame_add_number(&catalogue, stage_of(test));
    frame_add_number(&catalogue, test->tier);
    frame_add_number(&catalogue, test->leads);
    frame_add_number(&catalogue, test->base);
    frame_add(&catalogue, text_string(&description->features));
    frame_add_number(&catalogue, test->test->runs_alone);
    frame_add_number(&catalogue, printed_test);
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

/* Cases that cannot be selected are only counted, as the results say how large each cell is. */
static struct test_case counted;
static size_t count;

static void print_count(void)
{
    if (!count)
        return;
    frame_begin(&catalogue, "cases");
    add_optional(counted.procedure);
    add_optional(counted.clause);
    frame_add(&catalogue, counted.memory);
    frame_add_number(&catalogue, counted.profile);
    frame_add_number(&catalogue, counted.tier);
    frame_add_number(&catalogue, count);
    frame_end(&catalogue);
    count = 0;
}

static void count_case(const struct test_case *test)
{
    if (test->procedure != counted.procedure || test->clause != counted.clause ||
        test->memory != counted.memory || test->profile != counted.profile ||
        test->tier != counted.tier)
        print_count();
    if (count++ == 0)
        counted = *test;
}

static bool may_start_with(const struct test *test, char *const *starts)
{
    size_t length = strlen(test->topic);
    for (char *const *start = starts; *start; start++)
        if (strncmp(*start, test->topic, strlen(*start) < length ? strlen(*start) : length) == 0 &&
            (strlen(*start) <= length || (*start)[length] == '/'))
            return true;
    return !*starts;
}

void print_catalogue(char *const *starts)
{
    sort_tests();
    for (printed_test = 0; printed_test < test_count; printed_test++) {
        const struct test *test = tests[printed_test];
        emit_cases(test, may_start_with(test, starts) ? print_case : count_case);
        print_count();
    }
    frame_flush(&catalogue);
}

/* Returns NULL, or why the id is no case. That is "" if no test reads such ids. */
static const char *parse_id(const char *id, struct test_case *test_case)
{
    for (size_t i = 0; i < test_count; i++) {
        size_t length = strlen(tests[i]->topic);
        if (tests[i]->parse && strncmp(id, tests[i]->topic, length) == 0 && id[length] == '/') {
            *test_case = blank_case(tests[i]);
            test_case->profile = PROFILE_NONE;
            return tests[i]->parse(test_case, id + length + 1);
        }
    }
    return "";
}

void print_named_cases(char *const *ids)
{
    for (; *ids; ids++) {
        struct test_case test_case;
        const char *fault = parse_id(*ids, &test_case);
        if (!fault) {
            print_case(&test_case);
            continue;
        }
        frame_begin(&catalogue, "no-case");
        frame_add(&catalogue, fault);
        frame_end(&catalogue);
    }
    frame_flush(&catalogue);
}

/* The cases that a job's plan can name: all that it was given by id, or those of one test. */
static struct {
    const char *group; /* NULL for ids */
    size_t test;
    struct test_case *cases;
    size_t count;
} picking;

static struct test_case *new_case(void)
{
    picking.cases = grown(picking.cases, picking.count, sizeof *picking.cases);
    return &picking.cases[picking.count++];
}

void pick_from_ids(const char *ids)
{
    char *copy = formatted("%s", ids);
    for (char *rest = copy, *id; (id = strsep(&rest, "+"));)
        if (parse_id(id, new_case()))
            die("the worker has no case called %s", id);
    free(copy);
}

void pick_from_group(const char *group)
{
    sort_tests();
    picking.group = group;
    picking.test = SIZE_MAX;
}

bool memory_is_wanted(const char *memory)
{
    const char *vendor = picking.group ? strchr(picking.group, '/') + 1 : NULL;
    return !vendor || (strcspn(vendor, "/") == vendor_length(memory) &&
                       strncmp(vendor, memory, vendor_length(memory)) == 0);
}

static void pick_case(const struct test_case *test)
{
    if (strcmp(group_of(test), picking.group) == 0)
        *new_case() = *test;
}

bool is_at_hand(size_t position)
{
    return !picking.group || position / POSITIONS_PER_TEST == picking.test;
}

const struct test_case *case_at(size_t position)
{
    if (!is_at_hand(position)) {
        picking.test = position / POSITIONS_PER_TEST;
        picking.count = 0;
        if (picking.test < test_count)
            emit_cases(tests[picking.test], pick_case);
    }
    if (position % POSITIONS_PER_TEST >= picking.count)
        die("the worker has no case at position %zu. Is it of another build than the runner?",
            position);
    return &picking.cases[position % POSITIONS_PER_TEST];
}
