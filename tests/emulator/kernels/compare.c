/*
 * compare-kernels LIBRARY: runs each of yaksa's kernels that a library has as PTX, both in the
 * interpreter and in the model, on seeded datatypes and data, and compares every byte.
 */
#include "gpu/emulator/kernels/fatbin.h"
#include "gpu/emulator/kernels/ptx_words.h"
#include "gpu/emulator/kernels/yaksa.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 3
#define BYTES (1 << 20)
#define MARGIN 4096 /* for displacements below 0 */
#define THREADS 64

static char *input, *outputs[2], *metadata, *metadata_end;
static double seconds[2];
static uint64_t elements_in_all;

static uint64_t below(unsigned limit)
{
    return (uint64_t)random() % limit;
}

static void *take_metadata(size_t size)
{
    metadata_end += size;
    return memset(metadata_end - size, 0, size);
}

/* Blocks with gaps, of one length or of several. Returns the extent in inner items. */
static uint64_t lay_out_blocks(enum yaksa_shape shape, struct yaksa_metadata *type,
                               const struct yaksa_metadata *inner)
{
    uint64_t count = type->shape[0] = 1 + below(4);
    uint64_t length = 1 + below(3);
    uint64_t pitch = length + below(3);
    uint64_t *lengths = take_metadata(count * sizeof *lengths);
    uint64_t *displacements = take_metadata(count * sizeof *displacements);
    for (uint64_t i = 0; i < count; i++) {
        lengths[i] = shape == HINDEXED && i > 0 ? below((unsigned)length + 1) : length;
        displacements[i] = (count - 2 - i) * pitch * inner->extent;
        type->elements += lengths[i] * inner->elements;
    }
    type->shape[1] = shape == HINDEXED ? (uintptr_t)lengths : length;
    type->shape[2] = shape == HVECTOR ? pitch * inner->extent : (uintptr_t)displacements;
    type->shape[3] = (uintptr_t)inner;
    return count * pitch;
}

static struct yaksa_metadata *random_datatype(const struct yaksa_kernel *kernel)
{
    struct yaksa_metadata *inner = take_metadata(sizeof *inner);
    *inner = (struct yaksa_metadata){.extent = kernel->size, .elements = 1};
    for (int i = kernel->shape_count; i-- > 0;) {
        struct yaksa_metadata *type = take_metadata(sizeof *type);
        uint64_t count = 1 + below(3);
        if (kernel->shapes[i] == RESIZED)
            *type =
                (struct yaksa_metadata){{(uintptr_t)inner}, count * inner->extent, inner->elements};
        else if (kernel->shapes[i] == CONTIG)
            *type = (struct yaksa_metadata){{count, inner->extent, (uintptr_t)inner},
                                            count * inner->extent,
                                            count * inner->elements};
        else
            type->extent = lay_out_blocks(kernel->shapes[i], type, inner) * inner->extent;
        inner = type;
    }
    return inner;
}

/* With many zeros and ones for the logical operations. A real number is never a NaN. */
static void fill(char *bytes, size_t size, const struct yaksa_kernel *kernel)
{
    for (size_t at = 0; at < size; at += kernel->size) {
        uint64_t bits = below(3) ? (uint64_t)random() << 33 ^ (uint64_t)random() : below(2);
        if (kernel->is_real)
            bits &= ~((uint64_t)1 << (8 * kernel->size - 3));
        memcpy(bytes + at, &bits, kernel->size);
    }
}

static bool agree(const struct ptx_program *program, const struct yaksa_kernel *model)
{
    metadata_end = metadata;
    const struct yaksa_metadata *type = random_datatype(model);
    uint64_t count = 1 + below(12);
    size_t size = (size_t)2 * MARGIN + (count + 1) * type->extent;
    fill(input, size, model);
    fill(outputs[0], size, model);
    memcpy(outputs[1], outputs[0], size);
    struct emu_grid grid = {{(unsigned)(count * type->elements / THREADS + 1), 1, 1},
                            {THREADS, 1, 1}};
    struct kernel_memory memory = {0};
    for (int way = 0; way < 2; way++) {
        uint64_t arguments[YAKSA_ARGUMENTS] = {
            (uintptr_t)input + MARGIN, (uintptr_t)outputs[way] + MARGIN, count, (uintptr_t)type};
        clock_t start = clock();
        if (way)
            yaksa_run(model, grid, arguments, &memory);
        else if (!ptx_run(program, grid, (const char *)arguments, &memory, 1000))
            return false;
        seconds[way] += (double)(clock() - start) / CLOCKS_PER_SEC;
    }
    elements_in_all += count * type->elements;
    return !memory.fault && memcmp(outputs[0], outputs[1], size) == 0;
}

static unsigned compared, differing;

static void compare_kernel(const char *ptx, const char *name)
{
    struct yaksa_kernel *model = yaksa_kernel_named(name);
    if (!model && !strstr(name, "yaksuri"))
        return;
    char why[PTX_REFUSAL_BYTES];
    struct ptx_program *program = ptx_parse(ptx, name, why);
    bool same = model && program;
    for (int round = 0; round < ROUNDS && same; round++)
        same = agree(program, model);
    if (!same)
        printf("%s, %s\n", name, !model ? "which has no model" : program ? "which differs" : why);
    compared++;
    differing += !same;
    ptx_free(program);
    free(model);
}

static void compare_module(const char *image, size_t size)
{
    char *ptx = ptx_of_image(image, size, &(const char *){NULL});
    for (const char *entry = ptx; entry && (entry = strstr(entry, ".entry ")); entry++) {
        struct token token = next_token(&(const char *){entry + strlen(".entry")});
        char *name = strndup(token.start, token.length);
        compare_kernel(entry, name);
        free(name);
    }
    free(ptx);
}

int main(int argc, char **argv)
{
    int file = argc == 2 ? open(argv[1], O_RDONLY) : -1;
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    const char *library = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (library == MAP_FAILED) {
        perror("usage: compare-kernels LIBRARY");
        return 2;
    }
    char **buffers[] = {&input, &outputs[0], &outputs[1], &metadata};
    for (int i = 0; i < 4; i++)
        *buffers[i] = emu_allocate(EMU_MANAGED, 0, BYTES)->address;
    const char *end = library + size;
    for (const char *at = library; (at = memmem(at, (size_t)(end - at), "\x50\xed\x55\xba\1", 5));
         at++)
        compare_module(at, (size_t)(end - at));
    printf("%u of %u kernels agree. An element took %.0f ns interpreted and %.0f ns modelled.\n",
           compared - differing, compared, 1e9 * seconds[0] / (double)(elements_in_all + 1),
           1e9 * seconds[1] / (double)(elements_in_all + 1));
    return compared == 0 || differing > 0;
}
