/* Reads a name such as
 * _Z44yaksuri_cudai_kernel_pack_SUM_hvector_doublePKvPvmPK18yaksuri_cudai_md_s. */
#include "yaksa.h"

#include <string.h>

/* Moves past the one of the words with which the text starts. Returns its index, or -1. */
static int take_one_of(const char **text, const char *const *words)
{
    for (int i = 0; words[i]; i++) {
        if (strncmp(*text, words[i], strlen(words[i])) == 0) {
            *text += strlen(words[i]);
            return i;
        }
    }
    return -1;
}

#define TAKE(text, ...) take_one_of(text, (const char *const[]){__VA_ARGS__, NULL})

static bool take_element(const char **name, struct yaksa_kernel *kernel)
{
    static const unsigned sizes[] = {4, 8, 1, 1, 4, 1, 2, 4, 8};
    int type = TAKE(name, "float", "double", "_Bool", "char", "wchar_t", "int8_t", "int16_t",
                    "int32_t", "int64_t");
    kernel->size = type < 0 ? 0 : sizes[type];
    kernel->is_real = type == 0 || type == 1;
    return type >= 0 && (!kernel->is_real || kernel->operation <= MAX);
}

struct yaksa_kernel *yaksa_kernel_named(const char *name)
{
    if (TAKE(&name, "_Z") < 0)
        return NULL;
    name += strspn(name, "0123456789");
    int vendor = TAKE(&name, "yaksuri_cudai_kernel_", "yaksuri_hipi_kernel_");
    int direction = TAKE(&name, "unpack_", "pack_");
    int operation = TAKE(&name, "REPLACE_", "SUM_", "PROD_", "MIN_", "MAX_", "LAND_", "LOR_",
                         "LXOR_", "BAND_", "BOR_", "BXOR_");
    if (vendor < 0 || direction < 0 || operation < 0)
        return NULL;
    struct yaksa_kernel kernel = {direction == 1, (enum yaksa_operation)operation};
    for (int shape;
         kernel.shape_count < YAKSA_MAX_SHAPES &&
         (shape = TAKE(&name, "contig_", "resized_", "hvector_", "blkhindx_", "hindexed_")) >= 0;)
        kernel.shapes[kernel.shape_count++] = (enum yaksa_shape)shape;
    /* Other parameters would mean another version, which may work in another way. */
    if (!take_element(&name, &kernel) ||
        TAKE(&name, "PKvPvmPK18yaksuri_cudai_md_s", "PKvPvmPK17yaksuri_hipi_md_s") < 0 || *name)
        return NULL;
    return memcpy(emu_new(sizeof kernel), &kernel, sizeof kernel);
}
