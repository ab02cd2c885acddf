#include "config.h"
#include "harness/base/clock.h"
#include "harness/base/json.h"
#include "privacy.h"
#include "run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT 1

/* One member a line. */
static void member(struct text *out, const char *key)
{
    text_add(out, out->length > 1 ? ",\n  " : "\n  ");
    json_key(out, key);
}

static void string_member(struct text *out, const char *key, const char *string)
{
    member(out, key);
    json_string(out, string);
}

static void taken_member(struct text *out, const char *key, char *string)
{
    string_member(out, key, string);
    free(string);
}

static void list_member(struct text *out, const char *key, char *const *items, size_t count)
{
    member(out, key);
    text_add(out, "[");
    for (size_t i = 0; i < count; i++) {
        json_separate(out);
        json_string(out, items[i]);
    }
    text_add(out, "]");
}

static void settings_member(struct text *out, const char *key, const struct words *settings)
{
    member(out, key);
    text_add(out, "{");
    for (char *const *setting = words_list(settings); *setting; setting++) {
        char *name = formatted("%.*s", (int)strcspn(*setting, "="), *setting);
        char *value = public_value(*setting);
        json_string_member(out, name, value);
        free(value);
        free(name);
    }
    text_add(out, "}");
}

static void gpu_member(struct text *out, const struct run *run)
{
    member(out, "gpu");
    if (!run->facts.gpu_name) {
        text_add(out, "null");
        return;
    }
    text_add(out, "{");
    json_string_member(out, "vendor", run->launcher.gpu_vendor);
    json_string_member(out, "name", run->facts.gpu_name);
    json_string_member(out, "driver", run->facts.gpu_driver);
    json_string_member(out, "runtime", run->facts.gpu_runtime);
    text_add(out, "}");
}

/* The size of each cell in the profile, from which reports see what was not run. */
static void cells_member(struct text *out, const struct run *run)
{
    member(out, "cells");
    text_add(out, "[");
    const char *separator = "\n    ";
    for (size_t i = 0; i < run->catalogue.cell_count; i++) {
        const struct cell *cell = run->catalogue.cells[i];
        if (!cell->in_profile || !memory_is_available(cell->memory, run->launcher.gpu_vendor))
            continue;
        text_printf(out, "%s{", separator);
        json_string_member(out, "procedure", *cell->procedure ? cell->procedure : NULL);
        json_string_member(out, "clause", *cell->clause ? cell->clause : NULL);
        json_string_member(out, "memory", cell->memory);
        text_printf(out, ", \"cases\": %u}", cell->in_profile);
        separator = ",\n    ";
    }
    text_add(out, "\n  ]");
}

char *manifest_json(const struct run *run, bool complete)
{
    const struct options *options = &run->options;
    struct text out = {0};
    text_add(&out, "{");
    member(&out, "format");
    text_printf(&out, "%d", FORMAT);
    string_member(&out, "suite_version", SUITE_VERSION);
    taken_member(&out, "library", public_version(run->facts.library));
    string_member(&out, "label", options->label);
    string_member(&out, "library_build", run->facts.library_build);
    string_member(&out, "mpi_version", run->facts.mpi_version);
    string_member(&out, "profile", profile_names[options->profile]);
    list_member(&out, "selection", options->globs, options->glob_count);
    taken_member(&out, "selection_digest", formatted("%016" PRIx64, run->catalogue.digest));
    string_member(&out, "require", options->required);
    member(&out, "timeout");
    text_printf(&out, "%g", options->timeout);
    member(&out, "isolate");
    json_bool(&out, options->isolate);
    taken_member(&out, "launcher", public_command(&run->launcher.template));
    struct words environment = relevant_environment();
    settings_member(&out, "environment", &environment);
    words_free(&environment);
    settings_member(&out, "added_environment", &run->launcher.environment);
    member(&out, "claims");
    text_add(&out, "{");
    json_string_member(&out, "mpi_memory_alloc_kinds", run->facts.memory_kinds);
    text_printf(&out, ", \"queries\": {%s}}", text_string(&run->facts.queries));
    string_member(&out, "gpu_switch", run->facts.gpu_switch);
    string_member(&out, "gpu_advice", run->facts.gpu_advice);
    string_member(&out, "placement", run->facts.placement);
    gpu_member(&out, run);
    string_member(&out, "evidence", run->facts.evidence);
    list_member(&out, "unmodelled", run->unmodelled.items, run->unmodelled.count);
    member(&out, "complete");
    json_bool(&out, complete);
    member(&out, "launches");
    text_printf(&out, "%u", run->launcher.launches);
    member(&out, "seconds");
    text_printf(&out, "%.1f", run->earlier_seconds + seconds_now() - run->started);
    cells_member(&out, run);
    text_add(&out, "\n}\n");
    return text_take(&out);
}

static double number_member(const char *manifest, const char *key)
{
    struct json_value value = json_member(manifest, key);
    double number = value.start ? strtod(value.start, NULL) : 0;
    return number >= 0 && number < 1e9 ? number : 0;
}

void manifest_resume(struct run *run, const char *earlier, const char *path)
{
    static const char *const must_match[][2] = {
        {"format", "another format of results"},
        {"suite_version", "another version of mpikinds"},
        {"library", "another MPI"},
        {"library_build", "another build of the MPI"},
        {"evidence", "another --gpu"},
        {"gpu", "another GPU or driver"},
        {"placement", "ranks that were placed differently"},
        {"profile", "another --profile"},
        {"selection", "other globs"},
        {"selection_digest", "other cases"},
        {"require", "another --require"},
        {"timeout", "another --timeout"},
        {"isolate", "another --isolate"},
        {"launcher", "another --launcher"},
        {"environment", "another environment"},
        {"claims", "a library that claimed other support"},
        {"gpu_switch", "a library whose GPU support was switched differently"},
    };
    if (!json_is_object(earlier))
        die("cannot resume: %s is damaged", path);
    char *now = manifest_json(run, false);
    for (size_t i = 0; i < LENGTH(must_match); i++) {
        struct json_value then = json_member(earlier, must_match[i][0]);
        struct json_value wanted = json_member(now, must_match[i][0]);
        if (!json_same(then, wanted))
            die("cannot resume: %s was made with %s\n  then: %.*s\n  now:  %.*s", path,
                must_match[i][1], (int)(then.length < 300 ? then.length : 300),
                then.start ? then.start : "", (int)(wanted.length < 300 ? wanted.length : 300),
                wanted.start);
    }
    free(now);

    run->launcher.launches += (unsigned)number_member(earlier, "launches");
    run->earlier_seconds = number_member(earlier, "seconds");
    struct json_value calls = json_member(earlier, "unmodelled");
    for (struct json_value call = {0}; json_next_item(calls, &call);)
        words_take(&run->unmodelled, json_text(call));
}
