/* What the interpreter does not understand, or cannot trust, is refused with the reason. */
#include "gpu/emulator/kernels/fatbin.h"
#include "gpu/emulator/kernels/ptx.h"
#include "tests/expect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct ptx_program *parsed(const char *body, char *why)
{
    char text[256];
    snprintf(text, sizeof text, ".entry k(.param .u64 p) { .reg .b64 %%r<2>; %s }", body);
    return ptx_parse(text, "k", why);
}

TEST(what_threads_do_together_is_refused)
{
    static const char *const rows[][2] = {
        {"bar.sync 0;", "the unsupported 'bar.sync'"},
        {".shared .b8 s[4];", "the unsupported '.shared'"},
        {"atom.global.add.u64 %r0, [%r1], 1;", "the unsupported 'atom.global.add.u64'"},
        {"ld.volatile.global.u32 %r0, [%r1];", "the unsupported 'ld.volatile.global.u32'"},
        {"add.sat.s32 %r0, %r0, 1;", "the unsupported 'add.sat.s32'"},
        {"cvt.rzi.s32.f32 %r0, %r1;", "the unsupported 'cvt.rzi.s32.f32'"},
        {"st.param.u64 [p], %r0;", "the unsupported 'st.param.u64'"},
        {"mov.u64 %r2, 0;", "the unknown register '%r2'"},
        {"mov.u32 %r0, %laneid;", "the unknown register '%laneid'"},
        {"bra nowhere;", "the unknown label 'nowhere'"},
        {".reg .b32 %many<65535>;", "too many registers at ';'"},
        {".local .b8 deep[5000];", "too large a variable 'deep'"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        char why[PTX_REFUSAL_BYTES];
        EXPECT(!parsed(rows[i][0], why));
        EXPECT_TEXT(why + strlen("whose PTX has "), rows[i][1]);
    }
}

TEST(a_thread_that_does_not_end_is_stopped)
{
    struct ptx_program *program = parsed("again: bra again;", (char[PTX_REFUSAL_BYTES]){0});
    struct kernel_memory memory = {0};
    EXPECT(!ptx_run(program, (struct emu_grid){{1, 1, 1}, {1, 1, 1}}, "12345678", &memory, 100));
    ptx_free(program);
}

/* A header, and one entry with eight bytes of code. */
struct fatbin {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t entries_size;
    uint16_t kind, entry_version;
    uint32_t entry_size;
    uint64_t code_size, compressed_size, unused[2], flags, also_unused, uncompressed_size;
    char code[8];
};

static const char *text_or_refusal(struct fatbin fatbin)
{
    static char copy[16];
    const char *why = NULL;
    char *text = ptx_of_image(&fatbin, sizeof fatbin, &why);
    snprintf(copy, sizeof copy, "%s", text ? text : "");
    why = text ? copy : why;
    free(text);
    return why;
}

TEST(a_fat_binary_is_read_within_its_bounds)
{
    const struct fatbin plain = {0xba55ed50, 1, 16, 72, 1, 0x101, 64, 8, .code = "// ptx"};
    EXPECT_TEXT(text_or_refusal(plain), "// ptx");
    struct fatbin changed = plain;
    changed.kind = 2;
    EXPECT_TEXT(text_or_refusal(changed), ONLY_MACHINE_CODE);
    changed.code_size = UINT64_MAX - 63;
    EXPECT_TEXT(text_or_refusal(changed), "whose fat binary is damaged");
    changed = plain;
    changed.entries_size++;
    EXPECT_TEXT(text_or_refusal(changed), "whose fat binary is damaged");

    /* In LZ4, this is six bytes as they are. */
    changed = plain;
    memcpy(changed.code, "\x60// lz4", 8);
    changed.flags = 0x2000;
    changed.compressed_size = 7;
    changed.uncompressed_size = 6;
    EXPECT_TEXT(text_or_refusal(changed), "// lz4");
    changed.uncompressed_size = (uint64_t)1 << 40;
    EXPECT_TEXT(text_or_refusal(changed), "whose PTX is larger than 64 MiB");
}
