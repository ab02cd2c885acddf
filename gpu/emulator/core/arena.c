#include "arena.h"

#include <stdlib.h>
#include <unistd.h>

struct arena_gap {
    struct arena_gap *next;
    size_t offset, size;
};

size_t arena_round(size_t size)
{
    size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

size_t arena_take(struct arena *arena, size_t size)
{
    if (size > arena->capacity - arena->used)
        return SIZE_MAX;
    size = arena_round(size);
    for (struct arena_gap **link = &arena->gaps; *link; link = &(*link)->next) {
        struct arena_gap *gap = *link;
        if (gap->size < size)
            continue;
        size_t offset = gap->offset;
        gap->offset += size;
        gap->size -= size;
        arena->used += size;
        if (gap->size == 0) {
            *link = gap->next;
            free(gap);
        }
        return offset;
    }
    if (size > arena->capacity - arena->top)
        return SIZE_MAX;
    arena->top += size;
    arena->used += size;
    return arena->top - size;
}

void arena_give(struct arena *arena, size_t offset, size_t size)
{
    size_t end = offset + arena_round(size);
    arena->used -= end - offset;
    struct arena_gap **link = &arena->gaps;
    while (*link && (*link)->offset + (*link)->size < offset)
        link = &(*link)->next;
    while (*link && (*link)->offset <= end) {
        struct arena_gap *neighbour = *link;
        if (neighbour->offset < offset)
            offset = neighbour->offset;
        else
            end += neighbour->size;
        *link = neighbour->next;
        free(neighbour);
    }
    if (end == arena->top) {
        arena->top = offset;
        return;
    }
    struct arena_gap *gap = emu_new(sizeof *gap);
    *gap = (struct arena_gap){*link, offset, end - offset};
    *link = gap;
}
