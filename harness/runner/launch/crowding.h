/*
 * Where ranks outnumber cores and the library spins while it waits, each message waits for the end
 * of a time slice. These two shorten that wait from outside. A kernel before Linux 6.12 ignores the
 * first, which only loses the speed.
 */
#pragma once

enum crowding {
    ROOMY,
    CROWDED,        /* the job gets short time slices */
    CROWDED_WAKING, /* and it keeps the scheduler busy, which one job does for all */
};

/* For this process and those that it starts. */
void shorten_time_slices(void);
/* Until this process ends, a thread wakes often on each core, so that the scheduler looks again. */
void keep_scheduler_busy(void);
