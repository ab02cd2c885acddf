/* Every test value is a whole number that its type holds exactly, so results are exact too. */
#include "element.h"

#include "kinds/pattern.h"

#include <stdio.h>
#include <string.h>

/* More factors than this would overflow the smallest types, so the others are 1. */
#define MAX_FACTORS 4

/* Two's complement in 64 bits, whatever the type. */
struct number {
    uint64_t value, second;
};

union scalar {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f;
    double d;
    long double ld;
};

static void store(struct field field, uint64_t bits, char *element)
{
    union scalar scalar;
    memset(&scalar, 0, sizeof scalar);
    if (field.form == REAL && field.size == sizeof(float))
        scalar.f = (float)(int64_t)bits;
    else if (field.form == REAL && field.size == sizeof(double))
        scalar.d = (double)(int64_t)bits;
    else if (field.form == REAL)
        scalar.ld = (long double)(int64_t)bits;
    else if (field.size == 1)
        scalar.u8 = (uint8_t)bits;
    else if (field.size == 2)
        scalar.u16 = (uint16_t)bits;
    else if (field.size == 4)
        scalar.u32 = (uint32_t)bits;
    else
        scalar.u64 = bits;
    memcpy(element + field.offset, &scalar, field.size);
}

static long double load(struct field field, const char *element)
{
    union scalar scalar = {0};
    memcpy(&scalar, element + field.offset, field.size);
    bool is_signed = field.form == SIGNED;
    if (field.form == REAL)
        return field.size == sizeof(float)    ? scalar.f
               : field.size == sizeof(double) ? scalar.d
                                              : scalar.ld;
    switch (field.size) {
    case 1: return is_signed ? (long double)(int8_t)scalar.u8 : scalar.u8;
    case 2: return is_signed ? (long double)(int16_t)scalar.u16 : scalar.u16;
    case 4: return is_signed ? (long double)(int32_t)scalar.u32 : scalar.u32;
    case 8: return is_signed ? (long double)(int64_t)scalar.u64 : scalar.u64;
    default: return 0;
    }
}

static int exact_bits(struct field field)
{
    return field.form != REAL ? 8 * field.size : field.size == sizeof(float) ? 24 : 53;
}

/* A value of the field that uses all of its bits but `spare`. */
static uint64_t spread(struct field field, uint64_t random, int spare)
{
    if (field.form == NO_FIELD)
        return 0;
    int shift = 64 - exact_bits(field) + spare;
    return field.form == UNSIGNED ? random >> shift : (uint64_t)((int64_t)random >> shift);
}

static bool is_logical(enum operation operation)
{
    return operation == OP_LAND || operation == OP_LOR || operation == OP_LXOR;
}

static unsigned lowest_of(uint64_t contributors)
{
    return (unsigned)__builtin_ctzll(contributors);
}

/* The bits that a sum over all ranks may add to its terms. */
static int carry_bits(int ranks)
{
    return ranks <= 8 ? 3 : 5;
}

/* `own` is random for each contributor, and `shared` the same for all at one position. */
static struct number contributed(const struct element *element, const struct contribution *data,
                                 unsigned contributor, uint64_t own, uint64_t shared)
{
    enum operation operation = data->operation;
    unsigned ranks = (unsigned)data->ranks;
    static const int64_t factors[] = {1, 2, 3, 2, -1, -2, -3, -2};
    struct field field = element->value;
    uint64_t other = pattern_key(own, 1);
    bool is_unsigned = field.form == UNSIGNED;
    uint64_t top_bit = (uint64_t)1 << (exact_bits(field) - 1);
    /* One contributor at most has the top bit, so that unsigned sums and products still fit. */
    uint64_t own_top_bit = is_unsigned && shared % (2ULL * ranks) == contributor ? top_bit : 0;

    if (element->group == LOGICAL)
        return (struct number){own & 1, 0};
    if (is_logical(operation)) /* a single bit anywhere is true */
        return (struct number){
            own & 1 ? 0 : spread(field, 1ULL << (63 - other % (8ULL * field.size)), 0), 0};
    switch (operation) {
    case OP_SUM:
    case OP_USER:
        return (struct number){spread(field, own, carry_bits(data->ranks) + 1) | own_top_bit,
                               spread(element->second, other, carry_bits(data->ranks) + 1)};
    case OP_USER_ORDERED: return (struct number){(uint32_t)own | 0x10000U, 0};
    case OP_PROD:
        if ((contributor + (shared >> 8)) % ranks >= MAX_FACTORS)
            return (struct number){1, 0};
        if (is_unsigned && shared >> 63)
            return (struct number){own_top_bit | 1, 0};
        return (struct number){(uint64_t)factors[own % (is_unsigned ? 4 : 8)],
                               element->group == COMPLEX ? (uint64_t)factors[other % 8] : 0};
    case OP_MAX:
    case OP_MIN: return (struct number){spread(field, shared % 4 ? own : shared, 0), 0};
    case OP_MAXLOC:
    case OP_MINLOC: return (struct number){own % 5 - 2, other % 1000}; /* many ties */
    default: return (struct number){spread(field, own, 0), spread(element->second, other, 0)};
    }
}

/* Each word is the map x -> high * x + low, in 16 bits. The result is the first, then the second.
 */
static uint32_t composed(uint32_t first, uint32_t second)
{
    return (first >> 16) * (second >> 16) << 16 | ((first * (second >> 16) + second) & 0xffff);
}

static struct number combined(const struct element *element, enum operation operation,
                              struct number a, struct number b)
{
    bool a_is_less =
        element->value.form == UNSIGNED ? a.value < b.value : (int64_t)a.value < (int64_t)b.value;
    if ((operation == OP_MAXLOC || operation == OP_MINLOC) && a.value == b.value)
        return a.second < b.second ? a : b;
    switch (operation) {
    case OP_SUM:
    case OP_USER: return (struct number){a.value + b.value, a.second + b.second};
    case OP_USER_ORDERED: return (struct number){composed((uint32_t)a.value, (uint32_t)b.value), 0};
    case OP_PROD:
        return (struct number){a.value * b.value - a.second * b.second,
                               a.value * b.second + a.second * b.value};
    case OP_MAX:
    case OP_MAXLOC: return a_is_less ? b : a;
    case OP_MIN:
    case OP_MINLOC: return a_is_less ? a : b;
    case OP_LAND: return (struct number){a.value && b.value, 0};
    case OP_LOR: return (struct number){a.value || b.value, 0};
    case OP_LXOR: return (struct number){!a.value != !b.value, 0};
    case OP_BAND: return (struct number){a.value & b.value, 0};
    case OP_BOR: return (struct number){a.value | b.value, 0};
    case OP_BXOR: return (struct number){a.value ^ b.value, 0};
    case OP_NO_OP: return a;
    default: return b;
    }
}

static void compute_any(const struct element *element, struct contribution data, size_t count,
                        char *to)
{
    memset(to, 0, count * element->size);
    for (size_t i = 0; i < count; i++, to += element->size) {
        uint64_t shared = pattern_key(data.key, data.position + i);
        struct number result = {0};
        bool first = true;
        for (uint64_t left = data.contributors; left; left &= left - 1) {
            unsigned who = lowest_of(left);
            struct number next = contributed(element, &data, who, pattern_key(shared, who), shared);
            result = first ? next : combined(element, data.operation, result, next);
            first = false;
        }
        store(element->value, result.value, to);
        store(element->second, result.second, to);
    }
}

/* Nearly all bytes that the suite checks are ints or doubles that are moved or summed. */
static void compute_int_sums(struct contribution data, size_t count, int32_t *to)
{
    int spare_bits = data.operation == OP_NONE ? 0 : carry_bits(data.ranks);
    memset(to, 0, count * sizeof *to);
    for (uint64_t left = data.contributors; left; left &= left - 1) {
        uint64_t key = pattern_key(data.key, lowest_of(left));
        for (uint32_t i = 0; i < (uint32_t)count; i++)
            to[(size_t)i] += (int32_t)pattern_word(key, (uint32_t)data.position + i) >> spare_bits;
    }
}

/* Each has 48 bits, so that 32 of them have an exact sum. */
static void compute_double_sums(struct contribution data, size_t count, double *to)
{
    memset(to, 0, count * sizeof *to);
    for (uint64_t left = data.contributors; left; left &= left - 1) {
        uint64_t key = pattern_key(data.key, lowest_of(left));
        for (uint32_t i = 0; i < (uint32_t)count; i++) {
            int32_t word = (int32_t)pattern_word(key, (uint32_t)data.position + i);
            to[(size_t)i] += 65536.0 * word + (word >> 7 & 0xffff);
        }
    }
}

/* And the largest messages are bytes. */
static void compute_moved_bytes(struct contribution data, size_t count, char *to)
{
    uint64_t key = pattern_key(data.key, data.contributors);
    for (size_t i = 0; i < count; i++) {
        uint64_t at = data.position + i;
        to[i] = (char)(pattern_word(key, (uint32_t)(at / 4)) >> (at % 4 * 8));
    }
}

void elements_compute(const struct element *element, struct contribution data, size_t count,
                      char *to)
{
    bool moved = data.operation == OP_NONE;
    bool adds_up = moved || data.operation == OP_SUM || data.operation == OP_USER;
    if (element == &elements[ELEMENT_INT] && adds_up)
        compute_int_sums(data, count, (int32_t *)to);
    else if (element->type == MPI_DOUBLE && adds_up)
        compute_double_sums(data, count, (double *)to);
    else if (element->size == 1 && element->value.form == UNSIGNED && element->group != LOGICAL &&
             moved)
        compute_moved_bytes(data, count, to);
    else
        compute_any(element, data, count, to);
}

static uint64_t bits_in(struct field field, const char *element)
{
    long double value = load(field, element);
    /* A library may pass noise, which need not be a whole number in range. */
    return value >= 0 && value < 0x1p64L    ? (uint64_t)value
           : value < 0 && value >= -0x1p63L ? (uint64_t)(int64_t)value
                                            : 0;
}

void elements_combine(const struct element *element, enum operation operation, const char *in,
                      char *inout)
{
    struct number result =
        combined(element, operation,
                 (struct number){bits_in(element->value, in), bits_in(element->second, in)},
                 (struct number){bits_in(element->value, inout), bits_in(element->second, inout)});
    store(element->value, result.value, inout);
    store(element->second, result.second, inout);
}

bool element_is_portable(const struct element *element)
{
    bool is_narrowed = element->type == MPI_LONG || element->type == MPI_UNSIGNED_LONG;
    return !is_narrowed && element->group != PAIR && element->value.size <= sizeof(double);
}

bool element_is_padded_pair(const struct element *element)
{
    return element->group == PAIR && element->value.size + element->second.size != element->size;
}

bool element_is_loose(const struct element *element, enum operation operation)
{
    return element->value.form == REAL || element->group == PAIR || is_logical(operation);
}

bool elements_equal(const struct element *element, enum operation operation, const char *a,
                    const char *b)
{
    if (is_logical(operation))
        return (load(element->value, a) != 0) == (load(element->value, b) != 0);
    return load(element->value, a) == load(element->value, b) &&
           load(element->second, a) == load(element->second, b);
}

void element_print(const struct element *element, const char *from, char *text, size_t capacity)
{
    if (element->second.form == NO_FIELD)
        snprintf(text, capacity, "%.20Lg", load(element->value, from));
    else
        snprintf(text, capacity, "(%.20Lg, %.20Lg)", load(element->value, from),
                 load(element->second, from));
}
