/* For other suites that run the procedures' bodies with rows of their own. */
#pragma once

#include "call.h"

const struct procedure *procedure_named(const char *name);
/* The procedure's traits, and those that the memory kind adds. */
unsigned traits_on(const struct procedure *procedure, const char *kind);
/* Completes the case from the row. Its subject is the procedure. */
void emit_row(struct test_case test, const struct row *row, case_sink *emit);
