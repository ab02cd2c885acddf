/*
 * One made-up cell. A script gives what becomes of each case that is not skipped first: '.' a pass,
 * 'w' wrong data, 'C' a crash, 'H' a hang, 'b' a refused prerequisite. In the result, a digit
 * names the case that explains a skipped one.
 */
#include "harness/runner/policy/explanations.h"
#include "tests/expect.h"

#include <stdlib.h>
#include <string.h>

#define CORNER .tier = TIER_EVERYDAY, .leads = true
#define LISTED(its_tier) .tier = (its_tier), .profile = PROFILE_DEFAULT

static const struct case_entry cases[] = {
    {"small", .features = "", CORNER},
    {"large", .features = "", CORNER},
    {"large,in_place", .features = "", LISTED(TIER_EVERYDAY), .base = 2},
    {"small,a=1", .features = "a=1", LISTED(TIER_FEATURE), .leads = true, .base = 1},
    {"large,a=1", .features = "a=1", LISTED(TIER_FEATURE), .leads = true, .base = 2},
    {"small,a=1,b=1", .features = "a=1,b=1", LISTED(TIER_COMBINATION), .base = 1},
    {"small,a=11,b=1", .features = "a=11,b=1", LISTED(TIER_COMBINATION), .base = 1},
};

static struct case_entry entries[LENGTH(cases)];
static char results[LENGTH(cases) + 1];

static bool skip(void *unused, const struct case_entry *entry, const struct case_entry *by)
{
    (void)unused;
    char *result = &results[entry - entries];
    if (*result)
        return false;
    *result = (char)('0' + (by - entries));
    return true;
}

/* Returns the follow-ups, which the caller frees. */
static char *play(const char *script, void (*change)(void))
{
    struct cell cell = {.corners = 2};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        entries[i] = cases[i];
        entries[i].cell = &cell;
        entries[i].place_in_cell = (uint32_t)i + 1;
        results[i] = '\0';
    }
    if (change)
        change();
    struct catalogue catalogue = {.entries = entries, .count = LENGTH(entries), .cell_count = 1};
    struct explanations *explanations = explanations_create(&catalogue, skip, NULL);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        if (results[i])
            continue;
        char letter = results[i] = script[i];
        struct attempt attempt = {{&entries[i], STEP_TEST}, .ended_job = strchr("CH", letter)};
        attempt.verdict.outcome = letter == '.'   ? OUTCOME_PASS
                                  : letter == 'C' ? OUTCOME_CRASH
                                  : letter == 'H' ? OUTCOME_HANG
                                                  : OUTCOME_WRONG_DATA;
        COPY_STRING(attempt.verdict.blocked_by, letter == 'b' ? "window" : "");
        explanations_take(explanations, &attempt);
    }
    struct words ids = explanations_follow_ups(explanations);
    struct text all = {0};
    for (size_t i = 0; i < ids.count; i++)
        text_printf(&all, "%s%s", i ? " " : "", ids.items[i]);
    words_free(&ids);
    explanations_free(explanations);
    return text_take(&all);
}

static void name_the_combination(void)
{
    entries[5].is_named = true;
}

static void make_the_feature_optional(void)
{
    entries[3].optional = entries[4].optional = true;
}

TEST(each_rule_for_explained_cases)
{
    static const struct {
        const char *script, *results, *follow_ups;
        void (*change)(void);
    } table[] = {
        {".......", ".......", ""},
        {"...ww..", "...ww4.", "small,a=1,b=1~a"}, /* a value that fails alone */
        {"....w..", "....w..", ""},                /* but only at one size */
        {"...bb..", "...bb..", ""},                /* or only in a prerequisite */
        {".H.....", ".H1.1..", ""},                /* a base that ends its job */
        {".w.....", ".w.....", ""},                /* and one that does not */
        {".H.w...", ".H1w13.", "small,a=1,b=1~a"},
        {"CC.....", "CC10100", ""},
        {"wwwww..", "wwwww4.", ""}, /* no follow-up where no corner works */
        {".....w.", ".....w.", "small,a=1,b=1~a~b small,a=1,b=1~b small,a=1,b=1~a"},
        {"...ww..", "...ww..", "", name_the_combination},
        {"...ww..", "...ww..", "", make_the_feature_optional},
    };
    for (size_t i = 0; i < LENGTH(table); i++) {
        char *follow_ups = play(table[i].script, table[i].change);
        EXPECT_TEXT(results, table[i].results);
        EXPECT_TEXT(follow_ups, table[i].follow_ups);
        free(follow_ups);
    }
}
