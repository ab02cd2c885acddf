/*
 * Checks what several origins saw while they added to one counter, which starts at 0. It uses no
 * MPI. A lock is checked the same way: its holder reads the counter and writes one more.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One fetch of the counter. An origin's events are in the order in which they completed. */
struct event {
    int64_t seen;
    int32_t added_before; /* by this origin without fetching, since its last event */
    bool adds;            /* the fetch also added 1, so `seen` is a ticket */
    bool follows;         /* no pause came between the last event and this one */
};

struct history {
    struct event *events;
    size_t count;
};

/* NULL if no check finds a fault, else a message that the caller frees. */
char *history_fault(const struct history *histories, size_t origins, int64_t final);

/* How often another origin's update came between two events that follow each other. */
size_t history_overlap(const struct history *history);
