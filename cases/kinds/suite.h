/* What the parts of the kinds/ suite share. Bodies use probe.h. */
#pragma once

#include "probe.h"

struct origin {
    const char *name;
    const struct launch_setup *setup;
    bool is_session;
    int used;                /* which of these the case gets: */
    const char *requests[2]; /* of the sessions that are opened */
};

/* In the order of enum origins. */
extern const struct origin origins[];
extern const size_t origin_count;
void open_origin(const struct origin *origin, struct probe *p);

extern const struct constructor constructors[];
extern const size_t constructor_count;

/* A string tag that is the same on both ranks, and new in this job. */
const char *fresh_tag(void);
