#include "ids.h"

#include "tiers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of a message, times the ranks, times the calls in flight. Displacements in bytes fit an int. */
#define MAX_CASE_BYTES (256LL << 20)
#define COUNT_AFTER_RESET 131

/* It lasts until the next call. */
static const char *text_of(const struct row *row, enum dimension dimension)
{
    static char digits[24];
    if (dimension >= TABLED_DIMENSIONS || value_of(row, dimension)->number != ANY_NUMBER)
        return value_name(dimension, row->at[dimension]);
    snprintf(digits, sizeof digits, "%lld", row->numbers[dimension]);
    return digits;
}

static void add_member(struct text *variant, const char *name, const char *value, bool numeric)
{
    text_add(variant, variant->length ? ", \"" : "\"");
    text_add(variant, name);
    text_add(variant, numeric ? "\": " : "\": \"");
    text_add(variant, value);
    text_add(variant, numeric ? "" : "\"");
}

static void add_token(struct text *id, const struct row *row, enum dimension dimension)
{
    text_add(id, id->length ? "," : "");
    text_add(id, dimensions[dimension].label);
    text_add(id, "=");
    text_add(id, text_of(row, dimension));
}

/* An id leaves defaults out, so that a new dimension changes no id. */
void describe_row(const struct row *row, trait_set traits, struct text *id, struct text *variant)
{
    for (int dimension = DIM_ELEMENT; dimension <= DIM_OPERATION; dimension++) {
        const char *name = text_of(row, dimension);
        if (name) {
            text_add(id, dimension == DIM_ELEMENT ? "" : ",");
            text_add(id, name);
            add_member(variant, dimensions[dimension].name, name, false);
        }
    }
    for (int dimension = 0; dimension < TABLED_DIMENSIONS; dimension++) {
        bool always = dimension == DIM_COUNT || dimension == DIM_RANKS;
        bool is_default = true;
        int choices = 0;
        for (const struct value *value = dimensions[dimension].values; value->name && choices < 2;
             value++)
            if (value_applies(value, traits) && choices++ == 0)
                is_default = value == value_of(row, dimension);
        if (always || !is_default)
            add_token(id, row, dimension);
        if (always || choices > 1)
            add_member(variant, dimensions[dimension].name, text_of(row, dimension), always);
    }
    if (strcmp(text_of(row, DIM_ALLOCATOR), "default") != 0)
        add_token(id, row, DIM_ALLOCATOR);
    add_member(variant, "allocator", text_of(row, DIM_ALLOCATOR), false);

    char bytes[24];
    snprintf(bytes, sizeof bytes, "%zu", row_bytes(row));
    add_member(variant, "bytes", bytes, true);
}

void describe_features(const struct row *row, trait_set traits, struct text *values)
{
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        if (is_feature(row, dimension, traits) && dimension != DIM_ELEMENT &&
            (dimension != DIM_OPERATION || is_user_defined(row->at[dimension])))
            add_token(values, row, dimension);
}

struct parser {
    trait_set traits;
    const struct allocator *allocator;
    struct row row;
    bool given[DIMENSION_COUNT];
    long long numbers[2]; /* the count and the ranks */
};

static const char *refusal(const char *format, ...) PRINTF_LIKE(1);

static const char *refusal(const char *format, ...)
{
    static char reason[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return reason;
}

static int dimension_labelled(const char *label)
{
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        if (strcmp(dimensions[dimension].label, label) == 0)
            return dimension;
    return -1;
}

/* -1 if the procedure cannot have it on this memory. */
static int index_of(const struct parser *parser, enum dimension dimension, const char *name)
{
    if (dimension != DIM_ALLOCATOR)
        return value_index(dimension, name, parser->traits);
    const struct allocator *allocator = allocator_for(parser->allocator->kind, name);
    return allocator ? (int)(allocator - allocators) : -1;
}

static const char *refuse_value(const struct parser *parser, enum dimension dimension,
                                const char *value)
{
    struct text choices = {0};
    const char *name;
    for (int i = 0; (name = value_name(dimension, (size_t)i)); i++)
        if (index_of(parser, dimension, name) == i)
            text_printf(&choices, "%s%s", choices.length ? ", " : "", name);
    const char *reason = refusal("here %s cannot be '%.60s', only %s", dimensions[dimension].label,
                                 value, text_string(&choices));
    text_free(&choices);
    return reason;
}

static const char *read_token(struct parser *parser, char *token)
{
    char *value = strchr(token, '=');
    int dimension;
    if (value) {
        *value++ = '\0';
        dimension = dimension_labelled(token);
    } else {
        value = token;
        dimension = parser->given[DIM_ELEMENT] ? DIM_OPERATION : DIM_ELEMENT;
    }
    if (dimension < 0)
        return refusal("there is no dimension '%.60s'", token);
    if (parser->given[dimension])
        return refusal("it gives %s twice", dimensions[dimension].label);
    parser->given[dimension] = true;

    if (dimension == DIM_COUNT || dimension == DIM_RANKS) {
        size_t digits = strspn(value, "0123456789");
        if (digits == 0 || digits > 12 || value[digits])
            return refusal("%s must be a whole number of at most 12 digits", token);
        parser->numbers[dimension] = strtoll(value, NULL, 10);
        return NULL;
    }
    int index = index_of(parser, dimension, value);
    if (index < 0)
        return refuse_value(parser, dimension, value);
    parser->row.at[dimension] = (unsigned char)index;
    return NULL;
}

static void reset(struct parser *parser, const char *label)
{
    int dimension = dimension_labelled(label);
    if (dimension == DIM_COUNT || dimension == DIM_RANKS)
        parser->numbers[dimension] = dimension == DIM_COUNT ? COUNT_AFTER_RESET : 2;
    else if (dimension >= 0)
        parser->row.at[dimension] = everyday_row(parser->traits, parser->allocator).at[dimension];
}

static const char *fault_of_size(const struct parser *parser)
{
    long long count = parser->numbers[DIM_COUNT];
    long long ranks = parser->numbers[DIM_RANKS];
    if (!parser->given[DIM_ELEMENT] || !parser->given[DIM_COUNT] || !parser->given[DIM_RANKS])
        return "it needs a datatype, a count and a number of ranks, as in double,n=1000,np=2";
    if (ranks < 1 || ranks > MAX_RANKS)
        return refusal("np must be from 1 to %d", MAX_RANKS);
    if (parser->traits & LOCAL && ranks != 1)
        return "the procedure is local, so np must be 1";
    if (parser->traits & ONE_ELEMENT && count != 1)
        return "the procedure takes one element, so n must be 1";
    return NULL;
}

static const char *fault_of_pair(const struct row *row, trait_set traits)
{
    enum operation operation = row->at[DIM_OPERATION];
    const struct element *element = &elements[row->at[DIM_ELEMENT]];
    if (takes_pair(traits, operation, element))
        return NULL;
    if (operation == OP_NONE && traits & COMPARES)
        return refusal("the procedure does not take the datatype %s", element->name);
    if (operation == OP_NONE)
        return refusal("the suite has no oracle for %s in this procedure", element->name);
    return traits & (REDUCES | ACCUMULATES) ? refusal("the procedure does not take %s on %s",
                                                      operations[operation].name, element->name)
                                            : "the procedure takes no operation";
}

static const char *fault_of_limit(const struct row *row, trait_set traits)
{
    bool is_listed_huge = value_of(row, DIM_COUNT)->number == HUGE_COUNT &&
                          value_applies(value_of(row, DIM_COUNT), traits) &&
                          row_bytes(row) == HUGE_COUNT && row_ranks(row) == 2 &&
                          row->at[DIM_LAYOUT] == 0 && row->at[DIM_POINTER] == 0 &&
                          row_calls_in_flight(row, traits) == 1;
    if (is_listed_huge ||
        (long long)row_bytes(row) * row_ranks(row) * row_calls_in_flight(row, traits) <=
            MAX_CASE_BYTES)
        return NULL;
    return refusal("its message size, times its ranks and its calls in flight, is above the limit "
                   "of %lld MiB",
                   MAX_CASE_BYTES >> 20);
}

const char *parse_row(const char *values, trait_set traits, const struct allocator *allocator,
                      struct row *row)
{
    struct parser parser = {traits, allocator, default_row(traits, allocator)};
    char *copy = formatted("%s", values);
    char *resets = copy;
    char *tokens = strsep(&resets, "~");
    const char *fault = NULL;
    for (char *token; !fault && (token = strsep(&tokens, ","));)
        fault = read_token(&parser, token);
    for (char *label; (label = strsep(&resets, "~"));)
        reset(&parser, label);
    free(copy);
    if (fault || (fault = fault_of_size(&parser)))
        return fault;

    *row = row_sized(parser.row, parser.numbers[DIM_COUNT], (int)parser.numbers[DIM_RANKS], traits);
    fault = fault_of_pair(row, traits);
    fault = fault ? fault : row_fault(row, traits);
    return fault ? fault : fault_of_limit(row, traits);
}
