#include "kinds/grammar.h"
#include "tests/expect.h"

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
