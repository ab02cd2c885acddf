/* A fat binary is a header and some entries, each with the code for one architecture. */
#include "fatbin.h"

#include "gpu/emulator/core/core.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FATBIN_BYTES ((size_t)2 << 30)
#define DAMAGED "whose fat binary is damaged"

struct header {
    char magic[4];
    uint16_t version, size;
    uint64_t entries_size;
};

enum { PTX_ENTRY = 1 };
enum { WITH_LZ4 = 0x2000, WITH_ZSTD = 0x8000 };

struct entry {
    uint16_t kind, version;
    uint32_t size;
    uint64_t code_size;
    uint32_t compressed_size;
    uint32_t unused[5];
    uint64_t flags, also_unused, uncompressed_size;
};

/* Loaded on demand, so that the suite builds with libc alone. */
static void *decompressor(uint64_t flags)
{
    void *library = dlopen(flags & WITH_LZ4 ? "liblz4.so.1" : "libzstd.so.1", RTLD_LAZY);
    return library ? dlsym(library, flags & WITH_LZ4 ? "LZ4_decompress_safe" : "ZSTD_decompress")
                   : NULL;
}

static bool decompress(void *function, const struct entry *entry, const char *code, char *text)
{
    int (*lz4)(const char *, char *, int, int) = function;
    size_t (*zstd)(void *, size_t, const void *, size_t) = function;
    size_t size = entry->uncompressed_size;
    return entry->flags & WITH_LZ4
               ? lz4(code, text, (int)entry->compressed_size, (int)size) == (int)size
               : zstd(text, size, code, entry->compressed_size) == size;
}

static char *text_of(const struct entry *entry, const char *code, const char **why_none)
{
    bool is_compressed = entry->flags & (WITH_LZ4 | WITH_ZSTD);
    *why_none = "whose PTX is larger than 64 MiB";
    if (entry->code_size > MAX_PTX_BYTES ||
        (is_compressed && entry->uncompressed_size > MAX_PTX_BYTES))
        return NULL;
    if (!is_compressed)
        return memcpy(emu_new(entry->code_size + 1), code, entry->code_size);

    void *function = decompressor(entry->flags);
    *why_none =
        function ? DAMAGED : "whose PTX is compressed, and this host lacks liblz4 or libzstd";
    if (!function || entry->compressed_size > entry->code_size)
        return NULL;
    char *text = emu_new(entry->uncompressed_size + 1);
    if (decompress(function, entry, code, text))
        return text;
    free(text);
    return NULL;
}

static char *ptx_of_fatbin(const char *image, size_t size, const char **why_none)
{
    struct header header;
    *why_none = DAMAGED;
    if (size < sizeof header)
        return NULL;
    memcpy(&header, image, sizeof header);
    if (header.size < sizeof header || header.entries_size > MAX_FATBIN_BYTES ||
        header.size + header.entries_size > size)
        return NULL;
    const char *next = image + header.size;
    for (size_t left = header.entries_size; left > 0;) {
        struct entry entry;
        if (left < sizeof entry)
            return NULL;
        memcpy(&entry, next, sizeof entry);
        if (entry.size < sizeof entry || entry.size > left || entry.code_size > left - entry.size)
            return NULL;
        if (entry.kind == PTX_ENTRY)
            return text_of(&entry, next + entry.size, why_none);
        next += entry.size + entry.code_size;
        left -= entry.size + entry.code_size;
    }
    *why_none = ONLY_MACHINE_CODE;
    return NULL;
}

static bool starts_with(const char *image, size_t size, const char *magic)
{
    return size >= strlen(magic) && strncmp(image, magic, strlen(magic)) == 0;
}

char *ptx_of_image(const void *image, size_t size, const char **why_none)
{
    *why_none = ONLY_MACHINE_CODE;
    if (starts_with(image, size, "\177ELF"))
        return NULL;
    if (starts_with(image, size, "\x50\xed\x55\xba"))
        return ptx_of_fatbin(image, size, why_none);
    size_t length = strnlen(image, size <= MAX_PTX_BYTES ? size : MAX_PTX_BYTES + 1);
    return text_of(&(struct entry){.code_size = length}, image, why_none);
}
