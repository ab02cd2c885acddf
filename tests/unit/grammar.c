#include "kinds/grammar.h"
#include "grammar_laws.h"
#include "harness/base/text.h"
#include "tests/expect.h"

#include <stdlib.h>

TEST(a_bare_kind_covers_its_restrictors_and_nothing_else)
{
    EXPECT(kinds_cover("mpi,system,cuda", "cuda:device"));
    EXPECT(kinds_cover("system, cuda:device ,mpi", "cuda:device"));
    EXPECT(!kinds_cover("cuda:host", "cuda:device"));
    EXPECT(!kinds_cover("cuda:device", "cuda"));
    EXPECT(!kinds_cover("cud,cuda:dev,cudax", "cuda:device"));
    EXPECT(!kinds_cover("CUDA", "cuda:device"));
    EXPECT(!kinds_cover("", "system"));
    EXPECT(!kinds_cover(",, ,", "system"));
}

TEST(only_the_vendors_kinds_are_gpu_memory)
{
    EXPECT(kind_is_gpu("cuda:host"));
    EXPECT(!kind_is_gpu("system"));
    EXPECT(!kind_is_gpu("mpi:alloc_mem"));
}

TEST(no_list_of_restrictors_is_the_bare_kind)
{
    EXPECT(kinds_cover("rocm", "rocm:device,rocm:host,rocm:managed"));
    EXPECT(!kinds_cover("rocm:device,rocm:host,rocm:managed", "rocm"));
    EXPECT(!kinds_list("rocm", "rocm:device"));
}

TEST(several_restrictors_are_covered_under_both_readings)
{
    EXPECT(kinds_cover("a:r,a:s", "a:r:s"));
    EXPECT(!kinds_cover("a:r", "a:r:s"));
    EXPECT(!kinds_cover("a:r:s", "a:r"));
}

TEST(the_form_of_a_value)
{
    static const char *const good[] = {"", " ", "a", "a:r:s, b ,a"};
    static const char *const bad[] = {",", "a,", ",a", "a, ,b", ":r", "a:", "a::r", "a:r: "};
    for (size_t i = 0; i < LENGTH(good); i++)
        EXPECT(kinds_are_well_formed(good[i]) && !kinds_have_inner_space(good[i]));
    for (size_t i = 0; i < LENGTH(bad); i++)
        EXPECT(!kinds_are_well_formed(bad[i]));
    EXPECT(kinds_have_inner_space("b,a: r"));
    EXPECT(kinds_have_inner_space("a,\tb"));
}

static char *random_value(void)
{
    static const char *const pieces[] = {"a", "a", "b", "A", ":r", ":r",  ":s",
                                         ":", ",", ",", ",", " ",  "\xff"};
    struct text value = {0};
    for (unsigned count = random_below(10); count > 0; count--)
        text_add(&value, pieces[random_below(LENGTH(pieces))]);
    return text_take(&value);
}

TEST(the_laws_hold_for_random_values)
{
    int chains = 0;
    for (int round = 0; round < 20000; round++) {
        char *values[] = {random_value(), random_value(), random_value()};
        const char *law = broken_law(values[0], values[1]);
        EXPECT_TEXT(law ? law : "", "");
        if (kinds_cover(values[0], values[1]) && kinds_cover(values[1], values[2])) {
            EXPECT(kinds_cover(values[0], values[2]));
            chains++;
        }
        for (size_t i = 0; i < LENGTH(values); i++)
            free(values[i]);
    }
    EXPECT(chains > 100);
}

TEST(a_value_of_megabytes_is_compared_whole)
{
    struct text up = {0};
    struct text down = {0};
    for (int i = 0; i < 200000; i++) {
        text_printf(&up, "kind:r%d,", i);
        text_printf(&down, ",kind:r%d", 199999 - i);
    }
    EXPECT(kinds_equal(up.chars, down.chars));
    text_add(&up, "kind:last");
    EXPECT(!kinds_cover(down.chars, up.chars));
    text_free(&up);
    text_free(&down);
}
