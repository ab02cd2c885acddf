/* Each thread takes one element: it finds its place in the datatype, and applies the operation. */
#include "yaksa.h"

#include <string.h>

/* One shape of a datatype, with what a thread needs to know of the datatype inside it. */
struct level {
    enum yaksa_shape shape;
    uint64_t count, block_length, stride;
    uint64_t block_lengths, displacements; /* addresses of arrays */
    uint64_t inner_extent, inner_elements;
};

struct datatype {
    uint64_t extent, elements;
    struct level levels[YAKSA_MAX_SHAPES];
    int level_count;
};

static uint64_t word_at(struct kernel_memory *memory, uint64_t array, uint64_t index)
{
    uint64_t word = 0;
    const char *bytes = kernel_reach(memory, array + index * sizeof word, sizeof word);
    if (bytes)
        memcpy(&word, bytes, sizeof word);
    return word;
}

static struct yaksa_metadata metadata_at(struct kernel_memory *memory, uint64_t address)
{
    struct yaksa_metadata metadata = {.extent = word_at(memory, address, 4),
                                      .elements = word_at(memory, address, 5)};
    for (int i = 0; i < 4; i++)
        metadata.shape[i] = word_at(memory, address, i);
    return metadata;
}

static struct datatype read_datatype(const struct yaksa_kernel *kernel, uint64_t address,
                                     struct kernel_memory *memory)
{
    struct yaksa_metadata outer = metadata_at(memory, address);
    struct datatype type = {outer.extent, outer.elements};
    for (int i = 0; i < kernel->shape_count; i++) {
        enum yaksa_shape shape = kernel->shapes[i];
        const uint64_t *words = outer.shape;
        struct yaksa_metadata inner = metadata_at(memory, words[shape == RESIZED  ? 0
                                                                : shape == CONTIG ? 2
                                                                                  : 3]);
        bool holds_elements = i + 1 == kernel->shape_count && shape != CONTIG;
        /* A resized datatype has only an extent, which the one around it has taken. */
        if (shape != RESIZED)
            type.levels[type.level_count++] =
                (struct level){.shape = shape,
                               .count = words[0],
                               .block_length = words[1],
                               .stride = words[2],
                               .block_lengths = words[1],
                               .displacements = words[2],
                               .inner_extent = holds_elements ? kernel->size : inner.extent,
                               .inner_elements = inner.elements};
        outer = inner;
    }
    return type;
}

/* Takes the whole multiples out of a number, and returns how many there were. */
static uint64_t take_multiples(uint64_t *number, uint64_t of)
{
    uint64_t multiples = of ? *number / of : 0;
    *number -= multiples * of;
    return multiples;
}

static uint64_t share_of(uint64_t whole, uint64_t parts)
{
    return take_multiples(&whole, parts);
}

/* Returns the block's index, and leaves the element's index in that block. */
static uint64_t find_block(const struct level *level, uint64_t *element,
                           struct kernel_memory *memory)
{
    for (uint64_t block = 0; block < level->count && !memory->fault; block++) {
        uint64_t length = word_at(memory, level->block_lengths, block) * level->inner_elements;
        if (*element < length)
            return block;
        *element -= length;
    }
    return 0;
}

static uint64_t offset_of(const struct datatype *type, uint64_t element,
                          struct kernel_memory *memory)
{
    /* At each level, the elements are in items of some extent. */
    uint64_t extent = type->extent;
    uint64_t per_item = type->elements;
    uint64_t offset = 0;
    for (const struct level *level = type->levels; level < type->levels + type->level_count;
         level++) {
        offset += take_multiples(&element, per_item) * extent;
        extent = level->inner_extent;
        if (level->shape == HINDEXED) {
            offset += word_at(memory, level->displacements, find_block(level, &element, memory));
            per_item = level->inner_elements;
            continue;
        }
        per_item = share_of(per_item, level->count);
        if (level->shape == CONTIG)
            continue;
        uint64_t block = take_multiples(&element, per_item);
        offset += level->shape == HVECTOR ? block * level->stride
                                          : word_at(memory, level->displacements, block);
        per_item = share_of(per_item, level->block_length);
    }
    return offset + element * extent;
}

static uint64_t combine_integers(enum yaksa_operation operation, int64_t in, int64_t out)
{
    switch (operation) {
    case SUM: return (uint64_t)out + (uint64_t)in;
    case PROD: return (uint64_t)out * (uint64_t)in;
    case MIN: return (uint64_t)(in < out ? in : out);
    case MAX: return (uint64_t)(in < out ? out : in);
    case LAND: return out && in;
    case LOR: return out || in;
    case LXOR: return !out != !in;
    case BAND: return (uint64_t)(out & in);
    case BOR: return (uint64_t)(out | in);
    default: return (uint64_t)(out ^ in);
    }
}

static int64_t integer_at(const char *bytes, unsigned size)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    return (int64_t)(bits << (64 - 8 * size)) >> (64 - 8 * size);
}

/* Where the two are unordered or equal, the minimum and the maximum are the input. */
#define COMBINE_REALS(type)                                                                        \
    do {                                                                                           \
        type a;                                                                                    \
        type b;                                                                                    \
        memcpy(&a, in, sizeof a);                                                                  \
        memcpy(&b, out, sizeof b);                                                                 \
        bool keeps = operation == MIN ? a > b : a < b;                                             \
        b = operation == SUM ? b + a : operation == PROD ? b * a : keeps ? b : a;                  \
        memcpy(out, &b, sizeof b);                                                                 \
    } while (0)

static void combine(const struct yaksa_kernel *kernel, const char *in, char *out)
{
    enum yaksa_operation operation = kernel->operation;
    if (operation == REPLACE) {
        memmove(out, in, kernel->size);
    } else if (!kernel->is_real) {
        uint64_t result = combine_integers(operation, integer_at(in, kernel->size),
                                           integer_at(out, kernel->size));
        memcpy(out, &result, kernel->size);
    } else if (kernel->size == sizeof(float)) {
        COMBINE_REALS(float);
    } else {
        COMBINE_REALS(double);
    }
}

void yaksa_run(const struct yaksa_kernel *kernel, struct emu_grid grid, const void *arguments,
               struct kernel_memory *memory)
{
    struct {
        uint64_t input, output, count, metadata;
    } given;
    memcpy(&given, arguments, sizeof given);
    struct datatype type = read_datatype(kernel, given.metadata, memory);
    uint64_t threads = (uint64_t)grid.blocks[0] * grid.threads[0];
    for (uint64_t i = 0; i < given.count * type.elements && i < threads && !memory->fault; i++) {
        uint64_t in_datatype = offset_of(&type, i, memory);
        uint64_t packed = i * kernel->size;
        const char *in = kernel_reach(memory, given.input + (kernel->packs ? in_datatype : packed),
                                      kernel->size);
        char *out = kernel_reach(memory, given.output + (kernel->packs ? packed : in_datatype),
                                 kernel->size);
        if (!memory->fault)
            combine(kernel, in, out);
    }
}
