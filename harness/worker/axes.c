/* The cases of a test: the product of its axes, and their ids. */
#include "kinds/grammar.h"
#include "worker.h"

#include <stdlib.h>
#include <string.h>

static const void *row_of(const struct axis *axis, size_t index)
{
    return (const char *)axis->rows + index * axis->row_size;
}

static const char *value_name(const struct axis *axis, size_t index)
{
    return *(const char *const *)row_of(axis, index);
}

static size_t axis_count(const struct test *test)
{
    size_t count = 0;
    while (count < LENGTH(test->axes) && test->axes[count].name)
        count++;
    return count;
}

/* The number of axes if there is none of that name. */
static size_t find_axis(const struct test *test, const char *name)
{
    size_t at = 0;
    while (at < axis_count(test) && strcmp(test->axes[at].name, name) != 0)
        at++;
    return at;
}

size_t index_on(const struct test_case *test_case, const char *axis)
{
    return test_case->values[find_axis(test_case->test, axis)];
}

const char *choice_of(const struct test_case *test_case, const char *axis)
{
    const struct test *test = test_case->test;
    size_t at = find_axis(test, axis);
    return at < axis_count(test) ? value_name(&test->axes[at], test_case->values[at]) : "";
}

bool chosen(const char *axis, const char *value)
{
    return strcmp(choice_of(current.test_case, axis), value) == 0;
}

bool admit_ranks(struct test_case *test_case, const struct axis *axis, size_t index)
{
    test_case->needs.ranks = (int)strtol(value_name(axis, index), NULL, 10);
    return true;
}

bool admit_memory(struct test_case *test_case, const struct axis *axis, size_t index)
{
    test_case->memory = value_name(axis, index);
    test_case->moves_data = true;
    return memory_is_wanted(test_case->memory) && kinds_cover(axis->kinds, test_case->memory);
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each axis. */
static void emit_product(struct test_case test_case, size_t at, case_sink *emit)
{
    const struct test *test = test_case.test;
    if (at == axis_count(test)) {
        if (!test->admit || test->admit(&test_case))
            emit(&test_case);
        return;
    }
    const struct axis *axis = &test->axes[at];
    for (size_t index = 0; value_name(axis, index); index++) {
        struct test_case next = test_case;
        next.values[at] = (unsigned char)index;
        if (index > 0 && !axis->all_quick)
            next.profile = PROFILE_DEFAULT;
        if (!axis->admit || axis->admit(&next, axis, index))
            emit_product(next, at + 1, emit);
    }
}

struct test_case blank_case(const struct test *test)
{
    return (struct test_case){.test = test,
                              .clause = test->clause,
                              .memory = "system",
                              .needs = {.ranks = 2, .threads = test->threads},
                              .optional = test->optional,
                              .reading_if_failed = test->reading_if_failed,
                              .subject = test->subject};
}

void emit_cases(const struct test *test, case_sink *emit)
{
    if (test->generate)
        test->generate(blank_case(test), emit);
    else
        emit_product(blank_case(test), 0, emit);
}

static void describe_axes(const struct test_case *test_case, struct description *description)
{
    struct text *id = &description->id;
    struct text *variant = &description->variant;
    const struct test *test = test_case->test;
    bool memory_in_path = test->axes[0].admit == admit_memory;
    text_printf(id, "%s/", test->topic);
    if (!strchr(test->topic, '/'))
        text_printf(id, "%s/", test->clause);
    if (memory_in_path)
        text_printf(id, "%s/", test_case->memory);
    text_add(id, test->name);
    text_printf(variant, "\"check\": \"%s\"", test->name);
    for (size_t at = memory_in_path; at < axis_count(test); at++) {
        const struct axis *axis = &test->axes[at];
        const char *value = value_name(axis, test_case->values[at]);
        text_printf(id, ",%s=%s", axis->name, value);
        if (axis->admit == admit_ranks)
            text_printf(variant, ", \"ranks\": %s", value);
        else
            text_printf(variant, ", \"%s\": \"%s\"", axis->name, value);
    }
}

const struct description *describe_case(const struct test_case *test_case)
{
    static struct description description;
    text_truncate(&description.id, 0);
    text_truncate(&description.variant, 0);
    text_truncate(&description.features, 0);
    const struct test *test = test_case->test;
    (test->describe ? test->describe : describe_axes)(test_case, &description);
    return &description;
}

void set_up_axes(const struct test_case *test_case)
{
    const struct test *test = test_case->test;
    for (size_t at = 0; at < axis_count(test); at++)
        if (test->axes[at].setup)
            test->axes[at].setup(row_of(&test->axes[at], test_case->values[at]));
}
