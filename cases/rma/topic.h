/* The vocabulary of the rma/ cases. Each is a legal program in the separate memory model too. */
#pragma once

#include "cases/course.h"
#include "kinds/buffer.h"
#include "rma/window.h"

/* --- Declaring cases. There is one for each choice of a value on every axis, and each memory. ---
 */

struct axis {
    const char *name;
    const char *const *values;
};
#define AXIS(name, ...)                                                                            \
    {                                                                                              \
        name, (const char *const[])                                                                \
        {                                                                                          \
            __VA_ARGS__, NULL                                                                      \
        }                                                                                          \
    }
#define EACH_FLAVOR AXIS("window", "create", "dynamic", "allocate", "shared")

enum memories { HOST_AND_DEVICE, HOST_ALONE };

/* The axes "np", "window" and "hints" are known to the suite; np is 2 without one. */
struct study {
    const char *topic, *clause, *name;
    void (*body)(const struct trial *trial);
    struct axis axes[5];
    enum memories memories; /* of the window, so device memory has only two flavours */
    bool locks, threads;
    const char *reading_if_failed; /* for a measurement or an open question */
    /* May change the case, or leave it out by returning false. */
    bool (*admit)(struct test_case *test);
};

void register_study(const struct study *study);
#define STUDY(topic, clause, body, ...)                                                            \
    DECLARE(study, register_study, topic, clause, #body, body, __VA_ARGS__)

/* The case's value on an axis, or "" if it has no such axis. */
const char *choice_of(const struct test_case *test, const char *axis);
/* Whether the running case has that value. */
bool chosen(const char *axis, const char *value);

/* --- stage.c: windows and buffers that last until the case ends --- */

/* Memory of the case's kind, filled with zeros, with guards around it. */
struct buffer *zeros(const char *name, size_t size);
/* Writes the image, which the body has changed, to the buffer. */
void upload(const struct buffer *buffer);
/* A copy of what the buffer holds. */
const void *contents(const struct buffer *buffer);

struct stage {
    struct window window;
    MPI_Win win;
    struct buffer *memory; /* zeros at first */
};

/*
 * Collective, and a prerequisite. A window of the case's flavour and hints, with `size` bytes of
 * its memory kind on this rank, which may be 0. No epoch is open yet.
 */
struct stage *stage_window(size_t size, enum epoch epoch);
/* The displacement of a byte of a rank's memory. */
MPI_Aint at(const struct stage *stage, int rank, size_t offset);
/* Collective. They end the case if a call fails. */
void open_epoch(const struct stage *stage);
void close_epoch(const struct stage *stage);

/* Naps outside MPI. */
void pause_for(double seconds);

/* --- atomics.c --- */

void enumerate_atomics(case_sink *emit);
