#include "plan.h"

#include <stdlib.h>

#define MAX_PLAN_BYTES 30000

static void write_last(struct plan_writer *plan)
{
    if (plan->last.count)
        text_printf(&plan->text, "%s%c%zu+%zu", plan->text.length ? "," : "", plan->last.mode,
                    plan->last.start, plan->last.count);
}

bool plan_add(struct plan_writer *plan, enum step_mode mode, size_t position)
{
    if (mode != plan->last.mode || position != plan->last.start + plan->last.count) {
        if (plan->text.length > MAX_PLAN_BYTES)
            return false;
        write_last(plan);
        plan->last = (struct plan_range){mode, position};
    }
    plan->last.count++;
    return true;
}

char *plan_finish(struct plan_writer *plan)
{
    write_last(plan);
    return text_take(&plan->text);
}

bool plan_next(const char **rest, struct plan_range *range)
{
    if (!**rest)
        return false;
    char *end;
    range->mode = (enum step_mode)(*rest)[0];
    range->start = strtoul(*rest + 1, &end, 10);
    range->count = *end == '+' ? strtoul(end + 1, &end, 10) : 0;
    *rest = *end == ',' ? end + 1 : "";
    return true;
}
