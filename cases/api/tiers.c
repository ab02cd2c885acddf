#include "tiers.h"

#include "kinds/grammar.h"
#include "spec.h"

#include <stdlib.h>
#include <string.h>

static const char *const values_of_features[] = {FEATURE_VALUE_ROWS};
_Static_assert(LENGTH(values_of_features) <= 64, "a set of features is a 64-bit word");

/* For each value, its feature's bit, or 0 if it is everyday. */
static uint64_t features[DIMENSION_COUNT][COVER_UNSET];

/* A rule is DIMENSION=A,B or DIMENSION!=A,B. */
static void apply_rule(char *rule, uint64_t feature)
{
    const char *listed = strchr(rule, '=') + 1;
    bool all_but = strchr(rule, '!');
    rule[strcspn(rule, "!=")] = '\0';
    int dimension = 0;
    while (strcmp(dimensions[dimension].name, rule) != 0)
        if (++dimension == DIMENSION_COUNT)
            die("spec/features.tsv names the dimension %s, which does not exist", rule);
    const char *name;
    for (size_t index = 0; (name = value_name(dimension, index)); index++)
        if (*name && kinds_list(listed, name) != all_but)
            features[dimension][index] = feature;
}

static bool is_read;

static void read_features(void)
{
    for (size_t i = 0; i < LENGTH(values_of_features); i++) {
        char *rules = formatted("%s", values_of_features[i]);
        for (char *rest = rules, *rule; (rule = strsep(&rest, " "));)
            apply_rule(rule, (uint64_t)1 << i);
        free(rules);
    }
    is_read = true;
}

static inline uint64_t feature_of(const struct row *row, enum dimension dimension, trait_set traits)
{
    if (!is_read)
        read_features();
    return dimension == DIM_RANKS && traits & LOCAL ? 0 : features[dimension][row->at[dimension]];
}

bool is_feature(const struct row *row, enum dimension dimension, trait_set traits)
{
    return feature_of(row, dimension, traits);
}

enum tier tier_of(const struct row *row, trait_set traits)
{
    uint64_t all = 0;
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        all |= feature_of(row, dimension, traits);
    return !all ? TIER_EVERYDAY : all & (all - 1) ? TIER_COMBINATION : TIER_FEATURE;
}
