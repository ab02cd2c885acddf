/* A libFuzzer target. The input is two values, with a zero byte between them. */
#include "harness/base/text.h"
#include "tests/unit/grammar_laws.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *a = memcpy(must_allocate(size + 2), data, size);
    const char *law = broken_law(a, a + strlen(a) + 1);
    if (law) {
        fprintf(stderr, "broken: %s\n", law);
        abort();
    }
    free(a);
    return 0;
}
