/* Requests and assertions made of the standard's elements, in every order. musts.c judges them. */
#include "cases/kinds/keys.h"

#define HOST_ELEMENTS "system,mpi,mpi:alloc_mem,mpi:win_allocate,mpi:win_allocate_shared"

/* Tries each list that goes on from `start` with up to `more` different ones of the elements. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each element. */
static void try_lists(const char *start, char *const *elements, int more,
                      void (*try_one)(const char *list))
{
    for (char *const *element = elements; *element && more > 0; element++) {
        if (lists(start, *element))
            continue;
        size_t mark = resources_mark();
        const char *list = auto_free(formatted("%s%s%s", start, *start ? "," : "", *element));
        size_t objects = resources_mark();
        try_one(list);
        resources_release(objects);
        try_lists(list, elements, more - 1, try_one);
        resources_release(mark);
    }
}

static void request(const char *list)
{
    granted_or_skip(list);
}

static void generated_requests(void)
{
    try_lists("", elements_of(given.value), 3, request);
}
TEST("kinds", "SES-3", generated_requests,
     {FROM(SESSION),
      VALUES({"host", HOST_ELEMENTS}, {"cuda", "system,cuda,cuda:device,cuda:managed,cuda:host"},
             {"rocm", "system,rocm,rocm:device,rocm:managed,rocm:host"},
             {"devices", "mpi,cuda:device,rocm:device,level_zero:device"})},
     .seconds = 10);

static bool has_echoed;

static void assert_at_creation(const char *list)
{
    /* A window's own buffers are of this kind. */
    if (lists(list, "system"))
        has_echoed |= assertion_of(make(info_with(ASSERT, list))) != NULL;
}

static void assert_later(const char *list)
{
    const struct object *object = lists(list, "system") ? make(MPI_INFO_NULL) : NULL;
    if (object) {
        set_info(object, info_with(ASSERT, list));
        has_echoed |= assertion_of(object) != NULL;
    }
}

static void generated_assertions(void)
{
    has_echoed = false;
    try_lists("", elements_of("system,mpi,mpi:alloc_mem,mpi:win_allocate"), 3,
              chosen("when", "creation") ? assert_at_creation : assert_later);
    if (!has_echoed)
        test_observe("ignored", "the library does not take the assertion");
}
TEST("kinds", "AS-3", generated_assertions,
     {FROM(LAUNCHED_WORLD | FIRST_SESSION), OBJECTS(TYPICAL), AXIS("when", "creation", "later")},
     .seconds = 10);
