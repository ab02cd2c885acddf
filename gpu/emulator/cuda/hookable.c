/*
 * The entry points that UCX hooks by overwriting their first bytes. It can move only a few kinds
 * of instruction out of the way, and gives up on CUDA hooks if it meets another, so on x86-64
 * each starts with a fixed prologue and then jumps to its body.
 */
#include <stdint.h>

#if defined(__x86_64__)
#define HOOKABLE(name, body)                                                                       \
    __asm__(".pushsection .text\n .globl " #name "\n .type " #name ", @function\n" #name ":\n"     \
            " push %rbp\n mov %rsp, %rbp\n sub $256, %rsp\n sub $256, %rsp\n leave\n"              \
            " jmp " #body "\n .size " #name ", . - " #name "\n .popsection")
#else
#define HOOKABLE(name, body)                                                                       \
    int body(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);                               \
    int name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e)                      \
    {                                                                                              \
        return body(a, b, c, d, e);                                                                \
    }                                                                                              \
    int name(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t)
#endif

HOOKABLE(cuMemAlloc_v2, hookable_alloc);
HOOKABLE(cuMemAllocManaged, hookable_alloc_managed);
HOOKABLE(cuMemAllocPitch_v2, hookable_alloc_pitch);
HOOKABLE(cuMemAllocAsync, hookable_alloc_async);
HOOKABLE(cuMemFree_v2, hookable_free);
HOOKABLE(cuMemFreeHost, hookable_free_host);
HOOKABLE(cuMemFreeAsync, hookable_free_async);
HOOKABLE(cuMemMap, hookable_map);
HOOKABLE(cuMemUnmap, hookable_unmap);

HOOKABLE(cuMemAlloc, hookable_unmodelled);
HOOKABLE(cuMemFree, hookable_unmodelled);
HOOKABLE(cuMemAllocPitch, hookable_unmodelled);
HOOKABLE(cuMemAllocFromPoolAsync, hookable_unmodelled);
HOOKABLE(cuModuleGetGlobal_v2, hookable_unmodelled);
HOOKABLE(cuLibraryGetGlobal, hookable_unmodelled);
