/* The oracle against C's own arithmetic. */
#include "cases/element.h"
#include "tests/expect.h"

#include <complex.h>
#include <string.h>

#define COUNT 400

static const struct element *named(const char *name)
{
    const struct element *element = elements;
    while (strcmp(element->name, name) != 0)
        element++;
    return element;
}

/* Sets a and b to two contributors' data, and result to the oracle's for both. */
#define COMPUTE(type, name, operation)                                                             \
    type a[COUNT];                                                                                 \
    type b[COUNT];                                                                                 \
    type result[COUNT];                                                                            \
    elements_compute(named(name), (struct contribution){7, operation, 1, 5, 2}, COUNT, (char *)a); \
    elements_compute(named(name), (struct contribution){7, operation, 2, 5, 2}, COUNT, (char *)b); \
    elements_compute(named(name), (struct contribution){7, operation, 3, 5, 2}, COUNT,             \
                     (char *)result)

#define AGREES(type, name, operation, expression)                                                  \
    do {                                                                                           \
        COMPUTE(type, name, operation);                                                            \
        for (int i = 0; i < COUNT; i++)                                                            \
            EXPECT(result[i] == (expression));                                                     \
    } while (0)

/* The expressions are wider than the types, so an overflow would show. */
TEST(results_are_those_of_c_and_never_overflow)
{
    AGREES(int, "int", OP_SUM, (long long)a[i] + b[i]);
    AGREES(int8_t, "int8", OP_SUM, a[i] + b[i]);
    AGREES(uint8_t, "uint8", OP_SUM, a[i] + b[i]);
    AGREES(uint16_t, "uint16", OP_PROD, (long long)a[i] * b[i]);
    AGREES(double, "double", OP_SUM, (long double)a[i] + b[i]);
    AGREES(float, "float", OP_SUM, (double)a[i] + b[i]);
    AGREES(uint64_t, "uint64", OP_MAX, a[i] > b[i] ? a[i] : b[i]);
    AGREES(short, "short", OP_MIN, a[i] < b[i] ? a[i] : b[i]);
    AGREES(long, "long", OP_LXOR, !a[i] != !b[i]);
    AGREES(int, "int", OP_LAND, a[i] && b[i]);
    AGREES(unsigned char, "byte", OP_BXOR, a[i] ^ b[i]);
    AGREES(double complex, "double_complex", OP_PROD, a[i] * b[i]);
    AGREES(long double, "long_double", OP_REPLACE, b[i]);
    AGREES(unsigned, "unsigned", OP_NO_OP, a[i]);
}

TEST(maxloc_meets_ties_and_takes_the_lower_index)
{
    struct pair {
        short value;
        int index;
    };
    COMPUTE(struct pair, "short_int", OP_MAXLOC);
    int ties = 0;
    for (int i = 0; i < COUNT; i++) {
        bool tie = a[i].value == b[i].value;
        struct pair winner =
            (tie ? a[i].index < b[i].index : a[i].value > b[i].value) ? a[i] : b[i];
        EXPECT(result[i].value == winner.value && result[i].index == winner.index);
        ties += tie;
    }
    EXPECT(ties > COUNT / 10);
}

TEST(values_tell_signed_from_unsigned_and_logical_from_bitwise)
{
    int differing = 0;
    {
        COMPUTE(unsigned, "unsigned", OP_MAX);
        for (int i = 0; i < COUNT; i++)
            differing += result[i] != ((int)a[i] > (int)b[i] ? a[i] : b[i]);
    }
    EXPECT(differing > COUNT / 10);
    differing = 0;
    COMPUTE(int, "int", OP_LAND);
    for (int i = 0; i < COUNT; i++)
        differing += result[i] != ((a[i] & b[i]) != 0);
    EXPECT(differing > COUNT / 10);
}

TEST(data_depends_on_its_position_and_not_on_where_a_request_starts)
{
    for (size_t e = 0; e < element_count; e++) {
        _Alignas(16) char whole[40 * 32];
        _Alignas(16) char tail[40 * 32];
        elements_compute(&elements[e], (struct contribution){9, OP_NONE, 4, 0, 2}, 40, whole);
        elements_compute(&elements[e], (struct contribution){9, OP_NONE, 4, 3, 2}, 37, tail);
        bool shifted_is_equal = true;
        for (size_t i = 0; i < 37; i++) {
            const char *at = tail + i * elements[e].size;
            EXPECT(elements_equal(&elements[e], OP_NONE, whole + (i + 3) * elements[e].size, at));
            shifted_is_equal &=
                elements_equal(&elements[e], OP_NONE, whole + i * elements[e].size, at);
        }
        EXPECT(!shifted_is_equal);
    }
}

/* The contributors' data, combined one by one as a user-defined operation would. */
#define AGREES_ON_32_RANKS(type, name, operation, step)                                            \
    do {                                                                                           \
        type all[COUNT];                                                                           \
        long double expected[COUNT];                                                               \
        elements_compute(named(name), (struct contribution){7, operation, UINT32_MAX, 0, 32},      \
                         COUNT, (char *)all);                                                      \
        for (int rank = 0; rank < 32; rank++) {                                                    \
            type own[COUNT];                                                                       \
            elements_compute(named(name),                                                          \
                             (struct contribution){7, operation, 1ULL << rank, 0, 32}, COUNT,      \
                             (char *)own);                                                         \
            for (int i = 0; i < COUNT; i++)                                                        \
                expected[i] = rank ? expected[i] step own[i] : own[i];                             \
        }                                                                                          \
        for (int i = 0; i < COUNT; i++)                                                            \
            EXPECT(all[i] == expected[i]);                                                         \
    } while (0)

TEST(nothing_overflows_on_the_most_ranks)
{
    AGREES_ON_32_RANKS(int, "int", OP_SUM, +);
    AGREES_ON_32_RANKS(double, "double", OP_SUM, +);
    AGREES_ON_32_RANKS(float, "float", OP_SUM, +);
    AGREES_ON_32_RANKS(uint8_t, "uint8", OP_SUM, +);
    AGREES_ON_32_RANKS(int8_t, "int8", OP_PROD, *);
}

TEST(the_ordered_operation_is_associative_and_not_commutative)
{
    const struct element *ints = named("int");
    int own[3][COUNT];
    int all[COUNT];
    for (int rank = 0; rank < 3; rank++)
        elements_compute(ints, (struct contribution){7, OP_USER_ORDERED, 1U << rank, 0, 3}, COUNT,
                         (char *)own[rank]);
    elements_compute(ints, (struct contribution){7, OP_USER_ORDERED, 7, 0, 3}, COUNT, (char *)all);
    int differing = 0;
    for (int i = 0; i < COUNT; i++) {
        int from_the_right = own[2][i];
        int backwards = own[0][i];
        for (int rank = 1; rank >= 0; rank--) {
            elements_combine(ints, OP_USER_ORDERED, (char *)&own[rank][i], (char *)&from_the_right);
            elements_combine(ints, OP_USER_ORDERED, (char *)&own[2 - rank][i], (char *)&backwards);
        }
        EXPECT_EQUAL(from_the_right, all[i]);
        differing += backwards != all[i];
    }
    EXPECT(differing > COUNT * 9 / 10);
}
