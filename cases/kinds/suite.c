/* The kinds/ suite: each registered check, for each of its origins, objects, values and kinds. */
#include "suite.h"

#include "kinds/allocator.h"

#include <stdlib.h>
#include <string.h>

static const struct check **checks;
static size_t check_count;

void register_check(const struct check *check)
{
    checks = grown(checks, check_count, sizeof(void *));
    checks[check_count++] = check;
}

/* The indices in test_case.values. */
enum { AT_ORIGIN, AT_CONSTRUCTOR, AT_VALUE };

static void add_dimension(struct text *id, struct text *variant, const char *name,
                          const char *value)
{
    text_printf(id, ",%s=%s", name, value);
    text_printf(variant, ", \"%s\": \"%s\"", name, value);
}

static void describe(const struct test_case *test, struct text *id, struct text *variant)
{
    const struct check *check = test->subject;
    text_printf(id, "kinds/%s/%s", check->clause, check->name);
    text_printf(variant, "\"check\": \"%s\"", check->name);
    add_dimension(id, variant, "from", origins[test->values[AT_ORIGIN]].name);
    if (check->objects)
        add_dimension(id, variant, "object", constructors[test->values[AT_CONSTRUCTOR]].procedure);
    if (check->values)
        add_dimension(id, variant, "value", check->values[test->values[AT_VALUE]].name);
    if (check->memories)
        add_dimension(id, variant, "memory", test->memory);
}

static void make_plain(const void *p)
{
    make(p, MPI_INFO_NULL);
}

static void run_body(const struct trial *trial)
{
    const struct check *check = trial->test->subject;
    const unsigned char *at = trial->test->values;
    struct probe p = {.trial = trial,
                      .rank = trial->rank,
                      .constructor = check->objects ? &constructors[at[AT_CONSTRUCTOR]] : NULL,
                      .value = check->values ? check->values[at[AT_VALUE]].text : NULL};
    open_origin(&origins[at[AT_ORIGIN]], &p);
    if (p.constructor) {
        rehearse(p.constructor->procedure, make_plain, &p);
        p.plain = make(&p, MPI_INFO_NULL);
        p.plain->name = kept(formatted("plain %s", p.plain->name));
    }
    check->body(&p);
}

static void run_probe(const struct trial *trial)
{
    run_course(trial, run_body);
}

static void emit_memories(struct test_case test, case_sink *emit)
{
    static const char *const of_windows[] = {"mpi:win_allocate", "mpi:win_allocate_shared"};
    const struct check *check = test.subject;
    if (!check->memories) {
        emit(&test);
        return;
    }
    for (size_t i = 0; i < allocator_count + LENGTH(of_windows); i++) {
        bool has_allocator = i < allocator_count;
        test.memory = has_allocator ? allocators[i].kind : of_windows[i - allocator_count];
        if (kinds_cover(check->memories, test.memory) &&
            (!has_allocator || strcmp(allocators[i].name, "default") == 0))
            emit(&test);
    }
}

static void emit_values(struct test_case test, case_sink *emit)
{
    const struct check *check = test.subject;
    do
        emit_memories(test, emit);
    while (check->values && check->values[++test.values[AT_VALUE]].name);
}

static void emit_objects(struct test_case test, case_sink *emit)
{
    const struct check *check = test.subject;
    bool lacks_origin = test.absent;
    if (!check->objects)
        emit_values(test, emit);
    for (size_t i = 0; check->objects && i < constructor_count; i++) {
        if (check->objects & ~(constructors[i].traits | ANY_OBJECT))
            continue;
        test.values[AT_CONSTRUCTOR] = (unsigned char)i;
        test.prerequisite = constructors[i].procedure;
        test.absent = lacks_origin || !library_has(constructors[i].procedure);
        emit_values(test, emit);
    }
}

static void emit_check(const struct check *check, case_sink *emit)
{
    for (size_t i = 0; i < origin_count; i++) {
        if (!(check->origins & 1U << i))
            continue;
        struct test_case test = {
            .clause = check->clause,
            .memory = "system",
            .needs = {.ranks = 2, .setup = origins[i].setup},
            .absent = origins[i].is_session && !library_has("MPI_Session_init"),
            .moves_data = check->memories != NULL,
            .optional = !check->required,
            .about_kind_keys = true,
            .outlasts_crashes = true,
            .reading_if_failed = check->reading_if_failed,
            .prerequisite = 1U << i == SPAWNING_WORLD ? "MPI_Comm_spawn" : NULL,
            .describe = describe,
            .run = run_probe,
            .subject = check,
            .values = {[AT_ORIGIN] = (unsigned char)i},
        };
        emit_objects(test, emit);
    }
}

static int by_clause(const void *left, const void *right)
{
    const struct check *a = *(const struct check *const *)left;
    const struct check *b = *(const struct check *const *)right;
    int order = strverscmp(a->clause, b->clause);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : (int)a->origins - (int)b->origins;
}

static void enumerate(case_sink *emit)
{
    qsort(checks, check_count, sizeof(void *), by_clause);
    for (size_t i = 0; i < check_count; i++)
        emit_check(checks[i], emit);
}

__attribute__((constructor)) static void register_kinds(void)
{
    register_suite("kinds", enumerate);
}
