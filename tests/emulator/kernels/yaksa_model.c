/* The model of yaksa's kernels, on a worked example. compare.c holds it to a real build. */
#include "gpu/emulator/kernels/yaksa.h"
#include "tests/expect.h"

#include <stdlib.h>
#include <string.h>

#define UNPACK_SUM "_Z47yaksuri_cudai_kernel_unpack_SUM_hvector_int32_t"
#define PARAMETERS "PKvPvmPK18yaksuri_cudai_md_s"

struct example {
    struct yaksa_metadata vector, element;
    int32_t packed[8], spread[14];
};

/* Two vectors of two blocks of two ints, with a stride of three and an extent of seven. */
static enum emu_fault unpack_sum(struct example *example, const void *spread)
{
    *example = (struct example){{{2, 2, 12, (uintptr_t)&example->element}, 28, 4},
                                {.extent = 4, .elements = 1},
                                {1, 2, 3, 4, 5, 6, 7, 8},
                                {10, 20, 30}};
    uint64_t arguments[] = {(uintptr_t)example->packed, (uintptr_t)spread, 2,
                            (uintptr_t)&example->vector};
    struct emu_module *module = emu_load_module(NULL, true);
    uint64_t before = emu_counts.modelled_kernels;
    EXPECT_EQUAL(emu_launch(emu_default_stream(), 0,
                            emu_kernel_named(module, UNPACK_SUM PARAMETERS),
                            (struct emu_grid){{1, 1, 1}, {256, 1, 1}},
                            (void *[]){arguments, arguments + 1, arguments + 2, arguments + 3}),
                 EMU_LAUNCHED);
    EXPECT_EQUAL(emu_counts.modelled_kernels, before + 1);
    EXPECT_EQUAL(example->spread[0], 10); /* nobody has waited yet */
    emu_unload_module(module);
    return emu_lasting_fault();
}

static struct example *new_example(void)
{
    return (struct example *)emu_allocate(EMU_MANAGED, 0, sizeof(struct example))->address;
}

TEST(the_model_adds_into_the_blocks_and_leaves_the_gaps)
{
    struct example *example = new_example();
    EXPECT_EQUAL(unpack_sum(example, example->spread), EMU_NO_FAULT);
    const int32_t expected[] = {11, 22, 30, 3, 4, 0, 0, 5, 6, 0, 7, 8, 0, 0};
    EXPECT(memcmp(example->spread, expected, sizeof expected) == 0);
}

TEST(helper_past_the_end)
{
    struct example *example = new_example();
    EXPECT_EQUAL(unpack_sum(example, example->spread + 3), EMU_ILLEGAL_ADDRESS);
}

TEST(helper_misaligned)
{
    struct example *example = new_example();
    EXPECT_EQUAL(unpack_sum(example, (char *)example->spread + 2), EMU_MISALIGNED_ADDRESS);
}

TEST(helper_pageable)
{
    EXPECT_EQUAL(unpack_sum(new_example(), (int32_t[14]){0}), EMU_ILLEGAL_ADDRESS);
}

TEST(the_model_faults_where_a_kernel_would)
{
    EXPECT_EQUAL(run_in_fresh_process("helper_past_the_end", NULL, 0), 0);
    EXPECT_EQUAL(run_in_fresh_process("helper_misaligned", NULL, 0), 0);
    EXPECT_EQUAL(run_in_fresh_process("helper_pageable", NULL, 0), 0);
}

TEST(a_name_that_is_not_quite_one_of_yaksa_has_no_model)
{
    EXPECT(!yaksa_kernel_named(UNPACK_SUM));
    EXPECT(!yaksa_kernel_named(UNPACK_SUM PARAMETERS "i"));
    EXPECT(!yaksa_kernel_named("_Z9yaksuri_cudai_kernel_pack_BAND_double" PARAMETERS));
    EXPECT(!yaksa_kernel_named("_Z9yaksuri_cudai_kernel_pack_SUM_struct_double" PARAMETERS));
}
