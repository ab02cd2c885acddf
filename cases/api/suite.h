/* For other suites that run the procedures' bodies with rows of their own. */
#pragma once

#include "call.h"

const struct procedure *procedure_named(const char *name);
/* The procedure's traits, and those that the memory kind adds. */
trait_set traits_on(const struct procedure *procedure, const char *kind);
/* Completes the case from the row. Its subject is the procedure. */
struct test_case case_of_row(struct test_case test, const struct row *row);
/* The same from the end of an id, KIND/VALUES. Returns NULL, or why that is no case. */
const char *parse_memory_and_row(struct test_case *test, const char *rest);
