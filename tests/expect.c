#include "expect.h"

#include <assert.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_ARGUMENT 256
#define MAX_TESTS 256

static struct {
    const char *name;
    void (*body)(void);
} tests[MAX_TESTS];
static int test_count, failed_checks;
static uint64_t random_state;
static _Alignas(16) unsigned char argument_bytes[MAX_ARGUMENT];

void add_test(const char *name, void (*body)(void))
{
    assert(test_count < MAX_TESTS);
    tests[test_count].name = name;
    tests[test_count++].body = body;
}

void expect_equal(long long actual, long long expected, const char *what, const char *file,
                  int line)
{
    if (actual != expected && failed_checks++ < 50)
        printf("%s:%d: %s is %lld, expected %lld\n", file, line, what, actual, expected);
}

void expect_text(const char *actual, const char *expected, const char *file, int line)
{
    if (strcmp(actual, expected) != 0 && failed_checks++ < 50)
        printf("%s:%d: got '%s', expected '%s'\n", file, line, actual, expected);
}

unsigned random_below(unsigned limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(random_state >> 33) % limit;
}

int run_in_fresh_process(const char *helper, const void *argument, unsigned size)
{
    char letters[2 * MAX_ARGUMENT + 1] = "";
    for (size_t i = 0; i < 2 * (size_t)size; i++)
        letters[i] = (char)('a' + (((const unsigned char *)argument)[i / 2] >> (i % 2 * 4) & 15));
    pid_t child;
    int status = -1;
    fflush(stdout);
    if (posix_spawn(&child, "/proc/self/exe", NULL, NULL,
                    (char *[]){"helper", (char *)helper, letters, NULL}, environ) == 0)
        waitpid(child, &status, 0);
    return status >= 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const void *helper_argument(void)
{
    return argument_bytes;
}

int main(int argc, char **argv)
{
    const char *helper = argc == 3 ? argv[1] : NULL;
    for (size_t i = 0; helper && argv[2][i]; i++)
        argument_bytes[i / 2] |= (unsigned char)((argv[2][i] - 'a') << (i % 2 * 4));

    int passed = 0;
    int failed = 0;
    for (int i = 0; i < test_count; i++) {
        if (helper ? strcmp(tests[i].name, helper) != 0 : strncmp(tests[i].name, "helper_", 7) == 0)
            continue;
        failed_checks = 0;
        random_state = 1;
        tests[i].body();
        if (!helper)
            printf("%s %s\n", failed_checks ? "FAILED" : "ok", tests[i].name);
        *(failed_checks ? &failed : &passed) += 1;
    }
    return failed > 0 || passed == 0;
}
