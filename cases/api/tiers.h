/* Which values are features, from spec/features.tsv, and so which tier a row is in. */
#pragma once

#include "dimensions.h"
#include "harness/protocol/verdict.h"

bool is_feature(const struct row *row, enum dimension dimension, trait_set traits);
enum tier tier_of(const struct row *row, trait_set traits);
