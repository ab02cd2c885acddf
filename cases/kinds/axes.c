/* The axes of the kinds/ cases that pick an object's constructor and a value. */
#include "keys.h"

struct given given;

bool admit_constructor(struct test_case *test_case, const struct axis *axis, size_t index)
{
    const struct constructor *constructor = &constructors[index];
    test_case->prerequisite = constructor->procedure;
    test_case->absent |= !library_has(constructor->procedure);
    return !(axis->filter & ~(constructor->traits | ANY_OBJECT));
}

static void make_plain(void)
{
    make(MPI_INFO_NULL);
}

void set_up_constructor(const void *constructor)
{
    given.constructor = constructor;
    try_prerequisite(given.constructor->procedure, make_plain);
    given.plain = make(MPI_INFO_NULL);
    given.plain->name = auto_free(formatted("plain %s", given.plain->name));
}

void set_up_value(const void *value)
{
    given.value = ((const struct value *)value)->text;
}
