#include "plan.h"

#include <stdlib.h>

#define MAX_PLAN_BYTES 12000

static void write_run(struct plan_writer *plan)
{
    if (plan->run_end == plan->run_start)
        return;
    text_printf(&plan->text, "%s%zu+%zu", plan->text.length ? "," : "",
                plan->run_start - plan->written_end, plan->run_end - plan->run_start);
    plan->written_end = plan->run_start = plan->run_end;
}

bool plan_add(struct plan_writer *plan, size_t position)
{
    if (position != plan->run_end) {
        if (plan->text.length > MAX_PLAN_BYTES)
            return false;
        write_run(plan);
        plan->run_start = position;
    }
    plan->run_end = position + 1;
    return true;
}

char *plan_finish(struct plan_writer *plan)
{
    write_run(plan);
    return text_take(&plan->text);
}

bool plan_has_next(struct plan_reader *plan)
{
    if (plan->skip == 0 && plan->take == 0) {
        char *end;
        plan->skip = strtoul(plan->rest, &end, 10);
        plan->take = *end == '+' ? strtoul(end + 1, &end, 10) : 0;
        plan->rest = *end == ',' ? end + 1 : "";
    }
    if (plan->skip) {
        plan->skip--;
        return false;
    }
    if (plan->take == 0)
        return false;
    plan->take--;
    return true;
}
