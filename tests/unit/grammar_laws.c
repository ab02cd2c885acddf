#include "grammar_laws.h"

#include "docs/examples/supports_kind.h"
#include "harness/base/text.h"
#include "kinds/grammar.h"

#include <stdlib.h>

/* Slow and plain versions to compare with. */

static bool has_element(const char *value, const char *wanted)
{
    bool found = false;
    for (char *element; (element = kinds_next(&value)); free(element))
        found |= strcmp(element, wanted) == 0;
    return found;
}

static bool covers_element(const char *value, const char *wanted)
{
    int bare = (int)strcspn(wanted, ":");
    char *name = formatted("%.*s", bare, wanted);
    bool each = wanted[bare];
    for (const char *colon = wanted + bare; *colon; colon += 1 + strcspn(colon + 1, ":")) {
        char *single = formatted("%s:%.*s", name, (int)strcspn(colon + 1, ":"), colon + 1);
        each &= has_element(value, single);
        free(single);
    }
    bool covered = each || has_element(value, wanted) || has_element(value, name);
    free(name);
    return covered;
}

static bool for_each(const char *value, const char *wanted,
                     bool (*holds)(const char *, const char *))
{
    bool each = true;
    for (char *element; (element = kinds_next(&wanted)); free(element))
        each &= holds(value, element);
    return each;
}

static char *joined(const char *value, const char *separator)
{
    struct text text = {0};
    for (char *element; (element = kinds_next(&value)); free(element))
        text_printf(&text, "%s%s", text.length ? separator : "", element);
    return text_take(&text);
}

const char *broken_law(const char *a, const char *b)
{
    char *both = formatted("%s,%s", a, b);
    char *swapped = formatted("%s,%s,%s", b, a, b);
    char *tight = joined(a, ",");
    char *spaced = joined(a, "  , ");
    const struct {
        bool holds;
        const char *law;
    } laws[] = {
        {kinds_list(a, b) == for_each(a, b, has_element), "listing is membership"},
        {kinds_cover(a, b) == for_each(a, b, covers_element), "covering is as defined"},
        {kinds_cover(a, a) && kinds_equal(a, a), "a value covers and equals itself"},
        {kinds_list(both, a) && kinds_cover(both, b), "a union has its parts"},
        {kinds_equal(both, swapped), "order and repeats do not count"},
        {kinds_equal(a, b) == kinds_equal(b, a), "equality is symmetric"},
        {kinds_equal(a, tight) && kinds_equal(a, spaced), "outer spaces do not count"},
        {kinds_have_inner_space(a) == (strpbrk(tight, " \t\n\v\f\r") != NULL), "inner spaces do"},
        {kinds_are_well_formed(tight) == kinds_are_well_formed(spaced), "spaces keep the form"},
        {!kinds_are_well_formed(a) || !(strstr(a, "::") || strstr(a, ",,") || strstr(a, ":,")),
         "empty parts break the form"},
        {supports_kind(a, "a:r") == kinds_cover(a, "a:r") &&
             supports_kind(a, "a") == kinds_cover(a, "a"),
         "the manual's check agrees"},
    };
    free(both);
    free(swapped);
    free(tight);
    free(spaced);
    for (size_t i = 0; i < LENGTH(laws); i++)
        if (!laws[i].holds)
            return laws[i].law;
    return NULL;
}
