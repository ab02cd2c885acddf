#include "manifest.h"

#include "config.h"
#include "harness/base/clock.h"
#include "harness/base/json.h"
#include "kinds/grammar.h"
#include "privacy.h"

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

static void taken_list_member(struct text *out, const char *key, struct words items)
{
    list_member(out, key, items.items, items.count);
    words_free(&items);
}

static void settings_member(struct text *out, const char *key, const struct words *settings)
{
    member(out, key);
    text_add(out, "{");
    for (char *const *setting = words_list(settings); *setting; setting++) {
        char *name = formatted("%.*s", (int)strcspn(*setting, "="), *setting);
        json_string_member(out, name, public_value(*setting));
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
    json_string_member(out, "vendor", run->launcher.gpu.vendor->name);
    json_string_member(out, "name", run->facts.gpu_name);
    json_string_member(out, "driver", run->facts.gpu_driver);
    json_string_member(out, "runtime", run->facts.gpu_runtime);
    text_add(out, "}");
}

static void claims_member(struct text *out, const struct facts *facts)
{
    member(out, "claims");
    text_add(out, "{");
    json_string_member(out, "mpi_memory_alloc_kinds", facts->memory_kinds);
    text_add(out, ", \"queries\": {");
    for (char *const *query = words_list(&facts->queries); *query; query++) {
        json_key(out, *query);
        json_bool(out, words_have(&facts->true_queries, *query));
    }
    text_add(out, "}}");

    struct words claimed = {0};
    for (const char *const *kind = memory_kinds; *kind; kind++)
        if (vendor_of(*kind) && claim_to(facts, *kind))
            words_add(&claimed, *kind);
    taken_list_member(out, "claimed_kinds", claimed);
}

static struct words elements_of(const char *kinds)
{
    struct words elements = {0};
    for (char *element; (element = kinds_next(&kinds));)
        words_take(&elements, element);
    return elements;
}

static void add_option(struct words *words, const char *option, const char *value)
{
    if (value && *value) {
        words_add(words, option);
        words_add(words, value);
    }
}

struct words rerun_options(const struct run *run)
{
    const struct options *options = &run->options;
    struct words words = {0};
    words_add(&words, "--gpu");
    words_take(&words, gpu_choice_name(run->launcher.gpu));
    if (options->launcher)
        add_option(&words, "--launcher",
                   is_public_command(&run->launcher.template) ? options->launcher : WITHHELD);
    add_option(&words, "--io-dir", options->io_dir ? WITHHELD : NULL);
    if (options->timeout != DEFAULT_TIMEOUT) {
        words_add(&words, "--timeout");
        words_take(&words, formatted("%g", options->timeout));
    }
    return words;
}

/* The size of each cell in the profile, from which reports see what was not run. */
static void cells_member(struct text *out, const struct run *run)
{
    member(out, "cells");
    text_add(out, "[");
    const char *separator = "\n    ";
    for (size_t i = 0; i < run->catalogue.cell_count; i++) {
        const struct cell *cell = run->catalogue.cells[i];
        if (!cell->in_profile || !is_available(cell, run->launcher.gpu.vendor))
            continue;
        text_printf(out, "%s{", separator);
        json_string_member(out, "procedure", *cell->procedure ? cell->procedure : NULL);
        json_string_member(out, "clause", *cell->clause ? cell->clause : NULL);
        json_string_member(out, "memory", cell->memory);
        text_printf(out, ", \"cases\": %u", cell->in_profile);
        json_count_member(out, "everyday", cell->everyday);
        json_count_member(out, "corners", cell->corners);
        text_add(out, "}");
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
    string_member(&out, "memory", options->memory);
    taken_member(&out, "selection_digest", formatted("%016" PRIx64, run->catalogue.digest));
    if (options->shards)
        taken_member(&out, "shard", formatted("%u/%u", options->shard, options->shards));
    string_member(&out, "require", options->required);
    member(&out, "timeout");
    text_printf(&out, "%g", options->timeout);
    member(&out, "isolate");
    json_bool(&out, options->isolate);
    member(&out, "fatal_access");
    json_bool(&out, options->fatal_access);
    taken_member(&out, "launcher", public_command(&run->launcher.template));
    struct words environment = relevant_environment();
    settings_member(&out, "environment", &environment);
    words_free(&environment);
    settings_member(&out, "added_environment", &run->launcher.environment);
    taken_list_member(&out, "rerun_options", rerun_options(run));
    const struct request *request = &run->launcher.gpu_request;
    string_member(&out, "request", request->option ? request->values[0] : NULL);
    claims_member(&out, &run->facts);
    taken_list_member(&out, "required_kinds", elements_of(run->requirements.kinds));
    string_member(&out, "gpu_switch", run->facts.gpu_switch);
    string_member(&out, "gpu_advice", run->facts.gpu_advice);
    string_member(&out, "placement", run->facts.placement);
    gpu_member(&out, run);
    string_member(&out, "evidence", run->facts.evidence);
    list_member(&out, "unmodelled", run->unmodelled.items, run->unmodelled.count);
    member(&out, "complete");
    json_bool(&out, complete);
    member(&out, "selected");
    text_printf(&out, "%zu", cases_in(run));
    taken_list_member(&out, "unmet",
                      complete ? unmet_requirements(&run->tally, &run->requirements)
                               : (struct words){0});
    member(&out, "jobs");
    text_printf(&out, "%u", run->launcher.jobs);
    member(&out, "launches");
    text_printf(&out, "%u", run->launcher.launches);
    member(&out, "seconds");
    text_printf(&out, "%.1f", run->earlier_seconds + seconds_now() - run->started);
    cells_member(&out, run);
    text_add(&out, "\n}\n");
    return text_take(&out);
}

void manifest_resume(struct run *run, const char *earlier)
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
        {"memory", "another --memory"},
        {"selection_digest", "other cases"},
        {"shard", "another --shard"},
        {"require", "another --require"},
        {"timeout", "another --timeout"},
        {"isolate", "another --isolate"},
        {"fatal_access", "another --fatal-access"},
        {"launcher", "another --launcher"},
        {"environment", "another environment"},
        {"request", "a launcher that took another request for memory kinds"},
        {"claims", "a library that claimed other support"},
        {"gpu_switch", "a library whose GPU support was switched differently"},
    };
    const char *folder = run->options.output;
    if (!json_is_object(earlier))
        die("cannot resume: the run.json in %s is damaged", folder);
    char *now = manifest_json(run, false);
    for (size_t i = 0; i < LENGTH(must_match); i++) {
        struct json_value then = json_member(earlier, must_match[i][0]);
        struct json_value wanted = json_member(now, must_match[i][0]);
        if (!json_same(then, wanted))
            die("cannot resume: %s was made with %s\n  then: %.*s\n  now:  %.*s", folder,
                must_match[i][1], (int)(then.length < 300 ? then.length : 300),
                then.start ? then.start : "", (int)(wanted.length < 300 ? wanted.length : 300),
                wanted.start);
    }
    free(now);

    run->launcher.launches += (unsigned)json_number(json_member(earlier, "launches"));
    run->earlier_seconds = json_number(json_member(earlier, "seconds"));
}
