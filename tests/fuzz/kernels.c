/* A libFuzzer target. The input is a fat binary or PTX text, whose kernel `k` is parsed and run. */
#include "gpu/emulator/kernels/fatbin.h"
#include "gpu/emulator/kernels/ptx.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint64_t parameters[PTX_MAX_PARAMETER_BYTES / sizeof(uint64_t)];
    if (!parameters[0])
        parameters[0] = (uintptr_t)emu_allocate(EMU_MANAGED, 0, 256)->address;
    char *text = ptx_of_image(data, size, &(const char *){NULL});
    struct ptx_program *program = text ? ptx_parse(text, "k", (char[PTX_REFUSAL_BYTES]){0}) : NULL;
    if (program)
        ptx_run(program, (struct emu_grid){{1, 1, 1}, {2, 1, 1}}, (const char *)parameters,
                &(struct kernel_memory){0}, 100);
    ptx_free(program);
    free(text);
    return 0;
}
