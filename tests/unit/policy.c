/*
 * Results: '.' a pass, 'r' after a retry, 'f' flaky; 'H'ang, 'C'rash, 'W'rong data, 'T'rapped
 * access, 'R' a failure on repeat; 'o'bserved, 'B'locked, '-' absent, '_' stopped early;
 * 'I'nconclusive, or 'N' for want of a host control.
 */
#include "policy_model.h"
#include "tests/expect.h"

#include <stdio.h>
#include <string.h>

static const struct model_settings plain;

static const struct {
    const char *rule, *model, *results;
    unsigned jobs;
} table[] = {
    {"cases share a job", "... .-. *..", "... .-. *..", 1},
    {"a group has jobs of its own", "..|..", "..|..", 2},
    {"a case that leaves its job loses nothing", ".l.", "...", 2},
    {"wrong data in a sound job is accepted", ".W.W", ".W.W", 1},
    {"an open question fails as a reading", ".q", ".o", 1},
    {"wrong data after another procedure's is tried again", "W W", "W W", 2},
    {"unless its features have failed so in a fresh job", "F .F .F", "W .W .W", 1},
    {"and its procedure has passed since", "F F", "W W", 2},
    {"and the victim of another procedure passes", "P v.", "W r.", 2},
    {"with no mark, if it crashed right after that one's wrong data", "P a", "W .", 2},
    {"but with one if other cases came between", "P .a", "W .r", 2},
    {"a case that its own procedure makes fail in a new way passes too", "Pe.", "Wr.", 2},
    {"a crash in a fresh job is accepted", "C.", "C.", 2},
    {"a later crash is confirmed once", ".C .C.", ".C .C.", 4},
    {"an abort is confirmed each time", ".A .A.", ".C .C.", 5},
    {"so is a crash after wrong data", "C WC", "C WC", 3},
    {"a crash that does not recur is flaky", ".1.", ".f.", 2},
    {"a cell's first hang is confirmed, and its others are not", "HH.", "HH.", 4},
    {"values that hang are confirmed in one cell", "G G H", "H H H", 5},
    {"a hang that does not recur is flaky", "h.", "f.", 2},
    {"a fault that needs an earlier call is a failure", "22", ".R", 2},
    {"three ended jobs stop a cell, and no other", "CCC.. ..", "CCC__ ..", 4},
    {"many flaky cases stop a cell", ".1111111111.", ".fffffffff__", 10},
    {"host controls share one job", "*tt *t.t", "*TT *T.T", 2},
    {"a failure on the host too is inconclusive", "*W.w", "*I.W", 2},
    {"host controls that crash do not stop the cases", "*kkkkkkkkk.", "*IIIIIIIIN.", 9},
    {"a cell that has failed otherwise is not blamed for another", "*P *tv", "*I *Tr", 3},
    {"a refused prerequisite is checked once", "*.bb *bb", "*.BB *BB", 2},
    {"a prerequisite that crashes blocks its cell, and another cell tries it", "BB. BB", "BB. BB",
     3},
    {"a prerequisite that cannot be used twice costs no case", "ssss ss", ".... ..", 7},
    {"a prerequisite that works twice excuses nothing", ".x", ".f", 3},
    {"a failure with an unmodelled call is inconclusive", "*U", "*I", 1},
    {"another case's unmodelled call does not hide a failure", "*u *w", "*. *W", 3},
};

TEST(each_rule_of_the_policy)
{
    for (size_t i = 0; i < LENGTH(table); i++) {
        struct model_run run = run_model(table[i].model, plain);
        if (strcmp(run.results, table[i].results) != 0 || run.jobs != table[i].jobs)
            fprintf(stderr, "in the rule: %s\n", table[i].rule);
        EXPECT_TEXT(run.results, table[i].results);
        EXPECT_EQUAL(run.jobs, table[i].jobs);
    }
}

TEST(isolated_cases_have_a_job_each_and_none_is_left_out)
{
    struct model_run run = run_model("CCCC. P v *t", (struct model_settings){.isolate = true});
    EXPECT_TEXT(run.results, "CCCC. W . *T");
    EXPECT_EQUAL(run.jobs, 9);
}

static void random_model(char *model, const char *letters)
{
    size_t length = 0;
    for (unsigned cells = 1 + random_below(4); cells > 0; cells--) {
        if (random_below(2))
            model[length++] = '*';
        for (unsigned cases = 1 + random_below(12); cases > 0; cases--)
            model[length++] =
                random_below(3) ? letters[random_below((unsigned)strlen(letters))] : '.';
        model[length++] = cells == 1 ? '\0' : random_below(3) ? ' ' : '|';
    }
}

static void expect_same_when_interrupted(const char *letters, void (*blur)(char *results))
{
    for (int round = 0; round < 150; round++) {
        char model[2 * MAX_MODEL_CASES];
        random_model(model, letters);
        bool isolate = round % 10 == 0;
        struct model_run unbroken = run_model(model, (struct model_settings){isolate});
        blur(unbroken.results);
        EXPECT(!strchr(unbroken.results, '!'));
        for (size_t at = 1; at <= unbroken.attempts; at++) {
            struct model_run resumed = run_model(
                model, (struct model_settings){isolate, at, at % 2 ? 0 : 2 + random_below(9)});
            blur(resumed.results);
            if (strcmp(resumed.results, unbroken.results) != 0)
                fprintf(stderr, "in the model \"%s\", interrupted after %zu attempts\n", model, at);
            EXPECT_TEXT(resumed.results, unbroken.results);
        }
    }
}

static void keep_all(char *results) /* NOLINT(readability-non-const-parameter) */
{
    (void)results;
}

TEST(an_interruption_at_any_point_changes_no_result)
{
    expect_same_when_interrupted("WqCAHwctbk1hxBuUl-", keep_all);
}

static void forget_retries(char *results)
{
    for (char *letter = results; (letter = strpbrk(letter, "rf"));)
        *letter = '.';
}

/* The resumed job is a new process, in which a victim passes at its first try. */
TEST(an_interruption_changes_no_outcome_where_cases_harm_each_other)
{
    expect_same_when_interrupted("Pvstl", forget_retries);
}

TEST(a_cells_outcomes_do_not_depend_on_the_cells_before_it)
{
    for (int round = 0; round < 500; round++) {
        char model[2 * MAX_MODEL_CASES];
        random_model(model, "WqCAHwctkBsuUl-");
        size_t last = strlen(model);
        while (last > 0 && !strchr(" |", model[last - 1]))
            last--;
        struct model_run together = run_model(model, plain);
        struct model_run alone = run_model(model + last, plain);
        if (strcmp(together.results + last, alone.results) != 0)
            fprintf(stderr, "in the model \"%s\"\n", model);
        EXPECT_TEXT(together.results + last, alone.results);
    }
}

TEST(jobs_at_once_change_no_result_even_if_the_run_is_interrupted)
{
    unsigned most_at_once = 0;
    for (int round = 0; round < 1000; round++) {
        char model[2 * MAX_MODEL_CASES];
        random_model(model, "WFqCAHGwctkBsuUl-@");
        struct model_run one = run_model(model, plain);
        struct model_run several = run_model(
            model, (struct model_settings){.first_interruption = random_below(20),
                                           .slots = 2 + random_below(MAX_MODEL_SLOTS - 1)});
        if (strcmp(several.results, one.results) != 0)
            fprintf(stderr, "in the model \"%s\"\n", model);
        EXPECT_TEXT(several.results, one.results);
        most_at_once = several.most_at_once > most_at_once ? several.most_at_once : most_at_once;
    }
    EXPECT_EQUAL(most_at_once, 4); /* a job for each cell */
}

TEST(a_little_work_is_split_only_once_its_jobs_keep_ending)
{
    const struct model_settings pool = {.slots = 4};
    EXPECT_EQUAL(run_model("... ... ... ...", pool).jobs, 1);
    const char *leaving = "lllllllllllllll lllllllllllllll lllllllllllllll lllllllllllllll";
    EXPECT(run_model(leaving, pool).most_at_once > 1);
}
