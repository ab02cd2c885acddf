/* Launches, and what each instruction that the software GPU interprets comes to. */
#include "cuda_test.h"

#include <stdio.h>

/* Each leaves its result in %d. %h, %w and %d have 16, 32 and 64 bits, and %a points at BYTES. */
#define BYTES "\x80\xff\x01\x02\x03\x04\x05\x86\x10\0\0\0\0\0\0"
#define SIGNED "cvt.s64.s32 %d, %w;"
#define UNSIGNED "cvt.u64.u32 %d, %w;"
#define TRUTH "selp.u64 %d, 1, 0, %p;"
static const struct {
    const char *code;
    long long result;
} rows[] = {
    {"ld.global.s8 %h, [%a]; cvt.s64.s16 %d, %h;", -128},
    {"ld.global.u8 %h, [%a+1]; cvt.s64.s16 %d, %h;", 255},
    {"ld.global.u8 %h, [%a+1]; cvt.s16.s8 %h, %h; cvt.u64.u16 %d, %h;", 0xffff},
    {"add.s64 %d, %a, 8; ld.global.nc.s32 %d, [%d+-4];", (int)0x86050403},
    {"mov.u64 %d, %a; ld.global.v2.u64 {%d, %e}, [%d]; mov.u64 %d, %e;", 16},
    {"mov.u64 %e, stack; st.local.v2.u32 [%e], {3, 5}; ld.local.u64 %d, [%e];", 0x500000003},
    {"mov.u32 %w, 0xffffffff; add.u32 %w, %w, 2;" UNSIGNED, 1},
    {"mov.u32 %w, 1; sub.s32 %w, %w, 3;" UNSIGNED, 0xfffffffe},
    {"mov.u16 %h, 300; mul.lo.s16 %h, %h, %h; cvt.u64.u16 %d, %h;", 90000 % 65536},
    {"mov.u32 %w, -3; mul.wide.s32 %d, %w, 4;", -12},
    {"mov.u32 %w, -3; mul.wide.u32 %d, %w, 4;", 0xfffffffdLL * 4},
    {"mov.u32 %w, 6; mad.lo.s32 %w, %w, 7, -2;" SIGNED, 40},
    {"mov.u32 %w, -6; mad.wide.s32 %d, %w, 7, 2;", -40},
    {"mov.u32 %w, -7; div.s32 %w, %w, 2;" SIGNED, -3},
    {"mov.u32 %w, -7; div.u32 %w, %w, 2;" UNSIGNED, 0x7ffffffc},
    {"mov.u64 %d, 23; rem.u64 %d, %d, 5;", 3},
    {"mov.u32 %w, -1; min.s32 %w, %w, 1;" SIGNED, -1},
    {"mov.u32 %w, -1; min.u32 %w, %w, 1;" SIGNED, 1},
    {"mov.u16 %h, -1; max.s16 %h, %h, 1; cvt.s64.s16 %d, %h;", 1},
    {"mov.u64 %d, 5; neg.s64 %d, %d;", -5},
    {"mov.u64 %d, 12; and.b64 %d, %d, 10; or.b64 %d, %d, 1; xor.b64 %d, %d, 3; not.b64 %d, %d;",
     ~10},
    {"mov.u32 %w, 3; shl.b32 %w, %w, 31;" UNSIGNED, 0x80000000},
    {"mov.u32 %w, 3; shl.b32 %w, %w, 40;" UNSIGNED, 0},
    {"mov.u32 %w, -8; shr.s32 %w, %w, 40;" SIGNED, -1},
    {"mov.u32 %w, -8; shr.u32 %w, %w, 1;" UNSIGNED, 0x7ffffffc},
    {"mov.u32 %w, -1; setp.lt.s32 %p, %w, 0;" TRUTH, 1},
    {"mov.u32 %w, -1; setp.le.u32 %p, %w, 0;" TRUTH, 0},
    {"mov.u32 %w, 2; setp.ge.u32 %p, %w, 2; not.pred %p, %p; xor.pred %p, %p, %p;" TRUTH, 0},
    {"mov.u64 %d, 4; setp.ne.u64 %p, %d, 4; @%p mov.u64 %d, 5; @!%p add.u64 %d, %d, 2;", 6},
    {"mov.u64 %d, 0; again: add.u64 %d, %d, 3; setp.lt.u64 %p, %d, 10; @%p bra again;", 12},
    {"mov.f32 %w, 0f3F800000; add.rn.f32 %w, %w, 0f33800001;" UNSIGNED, 0x3f800001},
    {"mov.f32 %w, 0f00000003; sub.f32 %w, %w, 0f00000001;" UNSIGNED, 2},
    {"mov.f64 %d, 0d4008000000000000; mul.f64 %d, %d, %d;", 0x4022000000000000},
    {"mov.f64 %d, 0d7FF8000000000000; setp.ne.f64 %p, %d, %d;" TRUTH, 0},
    {"mov.f64 %d, 0d7FF8000000000000; setp.geu.f64 %p, %d, %d;" TRUTH, 1},
    {"mov.f32 %w, 0f80000000; setp.eq.f32 %p, %w, 0f00000000;" TRUTH, 1},
};
#define ROW_COUNT (sizeof rows / sizeof *rows)

TEST(each_instruction_has_its_result)
{
    static char text[16384] = PTX_HEAD
        ".visible .entry k(.param .u64 bytes, .param .u64 results) {\n"
        ".local .align 8 .b8 stack[8]; .reg .pred %p; .reg .b16 %h; .reg .b32 %w;\n"
        ".reg .b64 %a, %r, %d, %e; ld.param.u64 %a, [bytes]; ld.param.u64 %r, [results];\n";
    for (size_t i = 0, used = strlen(text); i < ROW_COUNT; i++)
        used += (size_t)snprintf(text + used, sizeof text - used,
                                 "%s st.global.u64 [%%r+%zu], %%d;\n%s", rows[i].code, 8 * i,
                                 i + 1 < ROW_COUNT ? "" : "ret; }");
    long long results[ROW_COUNT] = {0};
    char *bytes = device_memory(sizeof BYTES, 0);
    char *on_device = device_memory(sizeof results, 0);
    OK(cudaMemcpy(bytes, BYTES, sizeof BYTES, cudaMemcpyDefault));
    OK(cuLaunchKernel(kernel_of(text), 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&bytes, &on_device},
                      NULL));
    OK(cudaMemcpy(results, on_device, sizeof results, cudaMemcpyDefault));
    for (size_t i = 0; i < ROW_COUNT; i++)
        expect_equal(results[i], rows[i].result, rows[i].code, __FILE__, __LINE__);
    OK(cudaFree(bytes));
    OK(cudaFree(on_device));
}

TEST(each_thread_of_a_grid_runs_once_with_the_arguments_of_the_launch)
{
    CUfunction kernel = kernel_of(
        PTX_HEAD ".visible .entry k(.param .u8 step, .param .u64 counts) {\n"
                 ".reg .b16 %h<2>; .reg .b32 %w<3>; .reg .b64 %a;\n"
                 "mov.u32 %w0, %ctaid.y; mov.u32 %w1, %nctaid.x; mov.u32 %w2, %ctaid.x;\n"
                 "mad.lo.s32 %w0, %w0, %w1, %w2; mov.u32 %w1, %ntid.z; mov.u32 %w2, %tid.z;\n"
                 "mad.lo.s32 %w0, %w0, %w1, %w2; mov.u32 %w1, %ntid.x; mov.u32 %w2, %tid.x;\n"
                 "mad.lo.s32 %w0, %w0, %w1, %w2; ld.param.u64 %a, [counts];\n"
                 "mad.wide.u32 %a, %w0, 1, %a; ld.param.u8 %h0, [step]; ld.global.u8 %h1, [%a];\n"
                 "add.u16 %h0, %h0, %h1; st.global.u8 [%a], %h0; ret; }\n");
    enum { THREADS = 3 * 2 * 5 * 2 };
    char *counts = device_memory(THREADS + 1, 1);
    char step = 2;
    void *arguments[] = {&step, &counts};
    OK(cuLaunchKernel(kernel, 3, 2, 1, 5, 1, 2, 0, NULL, arguments, NULL));
    step = 50;
    for (int i = 0; i <= THREADS; i++)
        EXPECT_EQUAL(device_byte(counts + i), i < THREADS ? 3 : 1);
    EXPECT_EQUAL(cuLaunchKernel(kernel, 1, 1, 1, 1025, 1, 1, 0, NULL, arguments, NULL),
                 CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQUAL(cuLaunchKernel(kernel, 0, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL),
                 CUDA_ERROR_INVALID_VALUE);
    int threads = 0;
    OK(cuOccupancyMaxPotentialBlockSize(&(int){0}, &threads, kernel, NULL, 0, 0));
    EXPECT_EQUAL(threads, 1024);
    OK(cudaFree(counts));
}

TEST(a_kernel_reaches_managed_pinned_and_registered_memory)
{
    int *memory[3] = {NULL, NULL, aligned_alloc(4096, 4096)};
    OK(cudaMallocManaged((void **)&memory[0], sizeof(int), cudaMemAttachGlobal));
    OK(cudaMallocHost((void **)&memory[1], sizeof(int)));
    OK(cudaHostRegister(memory[2], 4096, cudaHostRegisterDefault));
    for (int i = 0; i < 3; i++) {
        *memory[i] = i;
        OK(launch_increment(memory[i], NULL));
        OK(cudaDeviceSynchronize());
        EXPECT_EQUAL(*memory[i], i + 1);
    }
    OK(cudaFree(memory[0]));
    OK(cudaFreeHost(memory[1]));
    OK(cudaHostUnregister(memory[2]));
    free(memory[2]);
}

static void expect_lasting_error(void *address, cudaError_t error)
{
    OK(launch_increment(address, NULL));
    EXPECT_EQUAL(cudaDeviceSynchronize(), error);
    EXPECT_EQUAL(cudaMalloc(&address, 1), error);
    EXPECT_EQUAL(cudaStreamQuery(NULL), error);
}

FRESH_TEST(an_address_with_no_memory_puts_the_gpu_out_of_use)
{
    expect_lasting_error((void *)4096, cudaErrorIllegalAddress);
}

FRESH_TEST(an_address_that_is_not_aligned_does_too)
{
    expect_lasting_error(device_memory(8, 0) + 1, cudaErrorMisalignedAddress);
}
