/* The state of one `mpikinds run`. */
#pragma once

#include "harness/runner/launch/discovery.h"
#include "harness/runner/policy/requirements.h"

struct run {
    struct options options;
    struct catalogue catalogue;
    struct launcher launcher;
    struct facts facts;
    struct requirements requirements;
    struct tally tally;
    struct words unmodelled; /* the calls that the software GPU could not answer */
    double started, earlier_seconds;
};
