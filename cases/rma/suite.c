/* The rma/ suite: the matrix of atomics, and each study on the product of its axes. */
#include "topic.h"

#include <stdlib.h>
#include <string.h>

static const struct study **studies;
static size_t study_count;

void register_study(const struct study *study)
{
    studies = grown(studies, study_count, sizeof(void *));
    studies[study_count++] = study;
}

const char *choice_of(const struct test_case *test, const char *axis)
{
    const struct study *study = test->subject;
    for (size_t i = 0; i < LENGTH(study->axes) && study->axes[i].name; i++)
        if (strcmp(study->axes[i].name, axis) == 0)
            return study->axes[i].values[test->values[i]];
    return "";
}

bool chosen(const char *axis, const char *value)
{
    return strcmp(choice_of(running_trial()->test, axis), value) == 0;
}

static void describe(const struct test_case *test, struct text *id, struct text *variant)
{
    const struct study *study = test->subject;
    text_printf(id, "rma/%s/%s/%s", study->topic, test->memory, study->name);
    text_printf(variant, "\"check\": \"%s\"", study->name);
    for (size_t i = 0; i < LENGTH(study->axes) && study->axes[i].name; i++) {
        const char *name = study->axes[i].name;
        const char *value = study->axes[i].values[test->values[i]];
        text_printf(id, ",%s=%s", name, value);
        if (strcmp(name, "np") == 0)
            text_printf(variant, ", \"ranks\": %s", value);
        else
            text_printf(variant, ", \"%s\": \"%s\"", name, value);
    }
}

static void run_study(const struct trial *trial)
{
    run_course(trial, ((const struct study *)trial->test->subject)->body);
}

static void emit_choice(struct test_case test, const struct allocator *allocator, case_sink *emit)
{
    const struct study *study = test.subject;
    const char *flavor = choice_of(&test, "window");
    const char *ranks = choice_of(&test, "np");
    if (allocator->on_device && (strcmp(flavor, "allocate") == 0 || strcmp(flavor, "shared") == 0))
        return;
    test.needs = (struct launch_needs){*ranks ? *ranks - '0' : 2, study->threads};
    /* Locks are portable only in memory that MPI allocated or attached (MPI 4.1, 12.5.3). */
    test.optional = study->locks && strcmp(flavor, "create") == 0;
    if (!study->admit || study->admit(&test))
        emit(&test);
}

/* Counts through the choices like an odometer. Returns false after the last. */
static bool advance(struct test_case *test)
{
    const struct study *study = test->subject;
    for (size_t i = LENGTH(study->axes); i-- > 0;) {
        if (study->axes[i].name && study->axes[i].values[++test->values[i]])
            return true;
        test->values[i] = 0;
    }
    return false;
}

static void emit_study(const struct study *study, const struct allocator *allocator,
                       case_sink *emit)
{
    struct test_case test = {.clause = study->clause,
                             .memory = allocator->kind,
                             .profile = PROFILE_QUICK,
                             .moves_data = true,
                             .reading_if_failed = study->reading_if_failed,
                             .describe = describe,
                             .run = run_study,
                             .subject = study};
    do {
        emit_choice(test, allocator, emit);
        test.profile = PROFILE_DEFAULT;
    } while (advance(&test));
}

static int by_topic(const void *left, const void *right)
{
    const struct study *a = *(const struct study *const *)left;
    const struct study *b = *(const struct study *const *)right;
    int order = strcmp(a->topic, b->topic);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : strcmp(a->clause, b->clause);
}

static void enumerate(case_sink *emit)
{
    qsort(studies, study_count, sizeof(void *), by_topic);
    for (size_t i = 0; i < study_count; i++)
        for (const struct allocator *allocator = allocators;
             allocator < allocators + allocator_count; allocator++)
            if (is_host_or_device(allocator) &&
                (!allocator->on_device || studies[i]->memories == HOST_AND_DEVICE))
                emit_study(studies[i], allocator, emit);
    enumerate_atomics(emit); /* last, as some libraries damage their heap in it */
}

__attribute__((constructor)) static void register_rma(void)
{
    register_suite("rma", enumerate);
}
