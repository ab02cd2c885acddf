#include "grammar.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

struct span {
    const char *start;
    size_t length;
};

/* `restrictors` starts with its colon, or is empty. */
struct element {
    struct span name, restrictors;
};

/* Sorted by name and then by restrictors, so that long values take n log n steps. */
struct set {
    struct element *elements;
    size_t count;
};

/* Takes the text up to the next comma, without its outer spaces. *rest is NULL after the last. */
static struct span take_field(const char **rest)
{
    const char *start = *rest + strspn(*rest, " ");
    size_t length = strcspn(start, ",");
    *rest = start[length] ? start + length + 1 : NULL;
    while (length && start[length - 1] == ' ')
        length--;
    return (struct span){start, length};
}

/* The same, but it passes over empty fields. The result is empty at the end. */
static struct span take_element(const char **rest)
{
    struct span field = {0};
    while (*rest && !field.length)
        field = take_field(rest);
    return field;
}

/* Removes the text before the first colon that is not among the first `skip` bytes. */
static struct span take_part(struct span *text, size_t skip)
{
    const char *colon = memchr(text->start + skip, ':', text->length - skip);
    struct span part = {text->start, colon ? (size_t)(colon - text->start) : text->length};
    *text = (struct span){part.start + part.length, text->length - part.length};
    return part;
}

static struct element split(struct span text)
{
    struct span name = take_part(&text, 0);
    return (struct element){name, text};
}

char *kinds_next(const char **rest)
{
    struct span text = take_element(rest);
    return text.length ? memcpy(must_allocate(text.length + 1), text.start, text.length) : NULL;
}

bool kinds_are_well_formed(const char *value)
{
    for (const char *rest = value[strspn(value, " ")] ? value : NULL; rest;) {
        struct element element = split(take_field(&rest));
        if (!element.name.length)
            return false;
        while (element.restrictors.length)
            if (take_part(&element.restrictors, 1).length == 1)
                return false;
    }
    return true;
}

bool kinds_have_inner_space(const char *value)
{
    for (struct span text; (text = take_element(&value)).length;)
        if (strcspn(text.start, ", \t\n\v\f\r") < text.length)
            return true;
    return false;
}

static int compare_spans(struct span a, struct span b)
{
    return a.length != b.length ? (a.length < b.length ? -1 : 1)
                                : memcmp(a.start, b.start, a.length);
}

static int by_restrictors(const void *a, const void *b)
{
    return compare_spans(((const struct element *)a)->restrictors,
                         ((const struct element *)b)->restrictors);
}

static int by_name_first(const void *a, const void *b)
{
    int order = compare_spans(((const struct element *)a)->name, ((const struct element *)b)->name);
    return order ? order : by_restrictors(a, b);
}

static struct set parse(const char *value)
{
    struct set set = {0};
    for (struct span text; (text = take_element(&value)).length;) {
        set.elements = grown(set.elements, set.count, sizeof *set.elements);
        set.elements[set.count++] = split(text);
    }
    if (set.count)
        qsort(set.elements, set.count, sizeof *set.elements, by_name_first);
    return set;
}

/* How many elements have a name that compares below `limit`. */
static size_t count_below(struct set set, struct span name, int limit)
{
    size_t low = 0;
    for (size_t high = set.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_spans(set.elements[middle].name, name) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* These two get the elements that have the wanted name, of which there are some. */

static bool lists(struct set kind, struct span restrictors)
{
    struct element wanted = {.restrictors = restrictors};
    return bsearch(&wanted, kind.elements, kind.count, sizeof wanted, by_restrictors) != NULL;
}

static bool covers(struct set kind, struct span restrictors)
{
    if (!kind.elements[0].restrictors.length || lists(kind, restrictors))
        return true;
    bool each = restrictors.length > 0;
    while (each && restrictors.length)
        each = lists(kind, take_part(&restrictors, 1));
    return each;
}

static bool holds_for_each(const char *value, const char *wanted,
                           bool (*holds)(struct set kind, struct span restrictors))
{
    struct set set = parse(value);
    bool each = true;
    for (struct span text; each && (text = take_element(&wanted)).length;) {
        struct element element = split(text);
        size_t first = count_below(set, element.name, 0);
        size_t count = count_below(set, element.name, 1) - first;
        each = count && holds((struct set){set.elements + first, count}, element.restrictors);
    }
    free(set.elements);
    return each;
}

bool kinds_list(const char *value, const char *wanted)
{
    return holds_for_each(value, wanted, lists);
}

bool kinds_equal(const char *a, const char *b)
{
    return kinds_list(a, b) && kinds_list(b, a);
}

bool kinds_cover(const char *value, const char *wanted)
{
    return holds_for_each(value, wanted, covers);
}

bool kind_is_gpu(const char *kind)
{
    return strcmp(kind, "system") != 0 && strcmp(kind, "mpi") != 0 && strncmp(kind, "mpi:", 4) != 0;
}
