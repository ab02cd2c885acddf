/* What the C tests need: self-registering tests, and checks that go on after a failure. */
#pragma once

#include <stdbool.h>

void add_test(const char *name, void (*body)(void));

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        add_test(#name, name);                                                                     \
    }                                                                                              \
    static void name(void)

void expect_equal(long long actual, long long expected, const char *what, const char *file,
                  int line);
void expect_text(const char *actual, const char *expected, const char *file, int line);

#define EXPECT_EQUAL(actual, expected)                                                             \
    expect_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define EXPECT(condition) expect_equal((condition) ? 1 : 0, 1, #condition, __FILE__, __LINE__)
#define EXPECT_TEXT(actual, expected) expect_text(actual, expected, __FILE__, __LINE__)

/* Seeded anew for each test. */
unsigned random_below(unsigned limit);

/* Runs a helper in a fresh process, and returns its exit status. `argument` is at most 256 bytes.
 */
int run_in_fresh_process(const char *helper, const void *argument, unsigned size);
/* A helper is declared like a test, with a name that starts with "helper_". */
const void *helper_argument(void);
