/* What must hold for any two values. The property tests and the fuzzer both use it. */
#pragma once

/* NULL, or the law that the grammar breaks on these. */
const char *broken_law(const char *a, const char *b);
