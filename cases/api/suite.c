/* The api/ suite: every registered procedure, on every memory kind, in each of its variants. */
#include "suite.h"
#include "call.h"
#include "kinds/grammar.h"
#include "rma/window.h"
#include "variants.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(struct row) == sizeof((struct test_case){0}.values), "a case holds a row");

static struct procedure *procedures;
static size_t procedure_count;

static void add_procedure(const struct family *family, enum form form, bool large_count)
{
    char *name = formatted("%s%s", family->names[form], large_count ? "_c" : "");
    procedures = grown(procedures, procedure_count, sizeof *procedures);
    procedures[procedure_count++] = (struct procedure){
        .name = name,
        .absent = !library_has(name),
        .family = family,
        .form = form,
        .traits =
            family->traits | (large_count ? LARGE_COUNT : 0) | (form != BLOCKING ? OVERLAPS : 0),
    };
}

void register_family(const struct family *family)
{
    for (int form = 0; form < FORM_COUNT; form++) {
        if (family->names[form])
            add_procedure(family, form, false);
        if (family->names[form] && !(family->traits & NO_LARGE_COUNT))
            add_procedure(family, form, true);
    }
}

const struct procedure *procedure_named(const char *name)
{
    const struct procedure *procedure = procedures;
    while (strcmp(procedure->name, name) != 0)
        procedure++;
    return procedure;
}

unsigned traits_on(const struct procedure *procedure, const char *kind)
{
    return procedure->traits | (strcmp(kind, "system") != 0 ? NOT_SYSTEM : 0) |
           (kind_is_gpu(kind) ? GPU_MEMORY : 0);
}

static void describe(const struct test_case *test, struct text *id, struct text *variant)
{
    const struct procedure *procedure = test->subject;
    const struct row *row = (const struct row *)test->values;
    const char *parts[] = {"api/", procedure->name, "/", test->memory, "/"};
    for (size_t i = 0; i < LENGTH(parts); i++)
        text_add(id, parts[i]);
    int question = row->at[DIM_QUESTION];
    if (question == USER_OP_QUESTION) {
        text_printf(id, "%s,op=user", test->clause);
        text_add(variant, "\"op\": \"user\"");
    } else if (question) {
        const char *array = procedure->family->arrays[question - 1];
        text_printf(id, "%s,array=%s", test->clause, array);
        text_printf(variant, "\"array\": \"%s\"", array);
    } else {
        describe_row(row, traits_on(procedure, test->memory), id, variant);
    }
}

void emit_row(struct test_case test, const struct row *row, case_sink *emit)
{
    long long count = value_of(row, DIM_COUNT)->number;
    long long stress = value_of(row, DIM_STRESS)->number;
    test.needs = (struct launch_needs){(int)value_of(row, DIM_RANKS)->number,
                                       stress == STRESS_THREAD, stress == STRESS_GPU_AFTER_MPI};
    test.moves_data = count > 0 && !value_of(row, DIM_PEER)->number;
    /* Locks are portable only in memory that MPI allocated or attached (MPI 4.1, 12.5.3). */
    long long epoch = value_of(row, DIM_EPOCH)->number;
    test.optional = (epoch == EPOCH_LOCK || epoch == EPOCH_LOCK_ALL) &&
                    value_of(row, DIM_FLAVOR)->number == FLAVOR_CREATE;
    test.time_factor = count > INT_MAX ? 30 : test.profile == PROFILE_FULL ? 3 : 1;
    memcpy(test.values, row, sizeof *row);
    emit(&test);
}

/* Where the standard does not say what may be in device memory. */
static void emit_questions(struct test_case test, const struct allocator *allocator,
                           case_sink *emit)
{
    const struct procedure *procedure = test.subject;
    unsigned traits = traits_on(procedure, test.memory);
    struct row row = row_with(default_row(traits, allocator), DIM_COUNT, "131", traits);
    test.profile = PROFILE_DEFAULT;
    test.outlasts_crashes = true;
    test.clause = "Q16";
    test.reading_if_failed = "host-only";
    const struct family *family = procedure->family;
    for (size_t i = 0; i < LENGTH(family->arrays) && family->arrays[i]; i++) {
        row.at[DIM_QUESTION] = (unsigned char)(i + 1);
        emit_row(test, &row, emit);
    }
    if (traits & REDUCES) {
        test.clause = "Q17";
        test.reading_if_failed = "fails";
        row.at[DIM_QUESTION] = USER_OP_QUESTION;
        row = row_with(row, DIM_RANKS, traits & THREE_TO_COMBINE ? "3" : "2", traits);
        emit_row(test, &row, emit);
    }
}

static void emit_cell(const struct procedure *procedure, const struct allocator *allocator,
                      case_sink *emit)
{
    struct test_case test = {.procedure = procedure->name,
                             .memory = allocator->kind,
                             .absent = procedure->absent,
                             .describe = describe,
                             .run = run_call_case,
                             .subject = procedure};
    const struct variants *variants = variants_for(traits_on(procedure, test.memory), allocator);
    for (size_t i = 0; i < variants->rows.count; i++) {
        while (i >= variants->profile_end[test.profile])
            test.profile++;
        emit_row(test, &variants->rows.items[i], emit);
    }
    if (allocator->on_device)
        emit_questions(test, allocator, emit);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct procedure *)a)->name, ((const struct procedure *)b)->name);
}

static void enumerate(case_sink *emit)
{
    qsort(procedures, procedure_count, sizeof *procedures, by_name);
    for (size_t i = 0; i < procedure_count; i++)
        for (size_t j = 0; j < allocator_count; j++)
            if (strcmp(allocators[j].name, "default") == 0 && suite_wants(allocators[j].kind))
                emit_cell(&procedures[i], &allocators[j], emit);
}

__attribute__((constructor)) static void register_api(void)
{
    register_suite("api", enumerate);
}
