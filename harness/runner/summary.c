/* Counts results, and tells the user what they come to. */
#include "harness/base/clock.h"
#include "kinds/grammar.h"
#include "privacy.h"
#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_STALE_LINES 10

static void count(struct example *example, const struct case_entry *entry,
                  const struct verdict *verdict)
{
    if (example->count++ > 0)
        return;
    example->entry = entry;
    example->message = formatted("%s: %s", outcome_names[verdict->outcome], verdict->message);
}

void tally_add(struct run *run, const struct case_entry *entry, const struct verdict *verdict,
               bool required)
{
    struct tally *tally = &run->tally;
    bool failed = is_failure(verdict->outcome) || (verdict->outcome == OUTCOME_SKIPPED &&
                                                   strcmp(verdict->skip_reason, "blocked") == 0);
    tally->recorded++;
    tally->absent +=
        verdict->outcome == OUTCOME_SKIPPED && strcmp(verdict->skip_reason, "absent") == 0;
    tally->blocked += failed && verdict->outcome == OUTCOME_SKIPPED;
    tally->retried += entry->retried && verdict->outcome == OUTCOME_PASS;
    count(&tally->outcomes[verdict->outcome], entry, verdict);
    if (strstr(entry->cell->memory, ":device") && entry->moves_data && !verdict->idle) {
        tally->device_passes += verdict->outcome == OUTCOME_PASS;
        tally->device_failures += failed;
    }
    if (run->options.baseline ? !baseline_expects(&run->baseline, entry->id, verdict->outcome)
                              : failed && required)
        count(&tally->against, entry, verdict);
}

void print_heading(const struct run *run)
{
    const struct facts *facts = &run->facts;
    char *name = formatted("%.*s", (int)strcspn(facts->library, ",\n"), facts->library);
    char *spaced = replaced(name, "\t", " ");
    printf("MPI: %s (%s)\n", spaced, facts->library_path);
    free(spaced);
    free(name);
    if (facts->gpu_name)
        printf("GPU: %s (%s evidence)\n", facts->gpu_name, facts->evidence);
    else
        puts("GPU: none, so only host memory is tested");
    printf("Cases: %zu in the %s profile", run->catalogue.count,
           profile_names[run->options.profile]);
    if (run->tally.recorded)
        printf(", of which %zu are already done", run->tally.recorded);
    puts("");
    fflush(stdout);
}

static void add_option(struct text *command, const char *option, const char *value)
{
    if (!value || !*value)
        return;
    text_printf(command, " %s ", option);
    text_add_shell_word(command, value);
}

static void print_rerun(const struct run *run, const struct case_entry *entry)
{
    struct text command = {0};
    struct words environment = relevant_environment();
    for (char *const *setting = words_list(&environment); *setting; setting++) {
        size_t length = strcspn(*setting, "=");
        if (is_private_name(*setting, length))
            continue; /* summaries end up in public CI logs */
        text_add_bytes(&command, *setting, length + 1);
        text_add_shell_word(&command, *setting + length + 1);
        text_add(&command, " ");
    }
    words_free(&environment);

    const struct launcher *launcher = &run->launcher;
    text_add_shell_word(&command, run->options.program);
    add_option(&command, "run", entry->id);
    text_printf(&command, " --gpu %s%s", launcher->emulated ? "emulated-" : "",
                launcher->gpu_vendor ? launcher->gpu_vendor : "none");
    add_option(&command, "--launcher", run->options.launcher);
    add_option(&command, "--io-dir", run->options.io_dir);
    add_option(&command, "--require", run->options.required);
    if (run->options.timeout != DEFAULT_TIMEOUT)
        text_printf(&command, " --timeout %g", run->options.timeout);
    printf("  rerun: %s -o \"$(mktemp -d)\"\n", text_string(&command));
    text_free(&command);
}

static void print_example(const struct run *run, const char *title, const struct example *example)
{
    printf("\n%s: %zu case%s, such as\n  %s\n  %s\n", title, example->count,
           example->count == 1 ? "" : "s", example->entry->id, example->message);
    print_rerun(run, example->entry);
}

static void print_counts(const struct run *run)
{
    const struct tally *tally = &run->tally;
    printf("\n%zu of %zu cases in %.1f s and %u launches:", tally->recorded, run->catalogue.count,
           run->earlier_seconds + seconds_now() - run->started, run->launcher.launches);
    const char *separator = " ";
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (!tally->outcomes[outcome].count)
            continue;
        printf("%s%zu %s", separator, tally->outcomes[outcome].count, outcome_names[outcome]);
        if (outcome == OUTCOME_SKIPPED)
            printf(" (%zu absent, %zu blocked)", tally->absent, tally->blocked);
        separator = ", ";
    }
    puts("");
}

/* Says where the library's behaviour on device memory and its own word differ. */
static void print_claims(const struct run *run)
{
    const struct tally *tally = &run->tally;
    const char *vendor = run->launcher.gpu_vendor;
    if (!vendor)
        return;
    if (run->facts.gpu_switch)
        printf("This library's GPU support is switched off. Set %s to turn it on.\n",
               run->facts.gpu_switch);
    if (run->facts.gpu_advice)
        puts(run->facts.gpu_advice);
    char *device = formatted("%s:device", vendor);
    char *yes = formatted("_%s_support\": true", vendor);
    bool listed = run->facts.memory_kinds && kinds_cover(run->facts.memory_kinds, device);
    bool queried = strstr(text_string(&run->facts.queries), yes);
    if ((listed || queried) && tally->device_failures)
        printf("The library claims %s (%s), but %zu of %zu cases on %s failed.\n", vendor,
               listed ? "mpi_memory_alloc_kinds" : "its MPIX query", tally->device_failures,
               tally->device_failures + tally->device_passes, device);
    free(yes);
    free(device);
}

static void print_stale_entries(const struct run *run)
{
    int shown = 0;
    for (size_t i = 0; i < run->baseline.count && shown < MAX_STALE_LINES; i++) {
        const struct baseline_entry *entry = &run->baseline.entries[i];
        if (entry->matched_a_pass && !entry->accepted_a_case) {
            printf("%s:%u: %s was not needed in this run.\n", run->options.baseline, entry->line,
                   entry->glob);
            shown++;
        }
    }
}

int print_summary(const struct run *run)
{
    const struct tally *tally = &run->tally;
    size_t evidence = tally->blocked;
    for (int outcome = OUTCOME_COUNT; outcome-- > 0;) {
        if (outcome > OUTCOME_SKIPPED && tally->outcomes[outcome].count)
            print_example(run, outcome_names[outcome], &tally->outcomes[outcome]);
        if (outcome != OUTCOME_SKIPPED && outcome != OUTCOME_INCONCLUSIVE)
            evidence += tally->outcomes[outcome].count;
    }
    if (tally->against.count)
        print_example(run, run->options.baseline ? "Not in the baseline" : "Required, and failed",
                      &tally->against);
    print_counts(run);
    print_claims(run);
    if (tally->retried)
        printf("%zu passed only on a second try, in a fresh job; see logs/.\n", tally->retried);
    if (run->unmodelled.count)
        printf("The library made calls that the software GPU does not model, such as %s.\n",
               run->unmodelled.items[0]);
    print_stale_entries(run);
    printf("Results%s: %s\n", run->launcher.emulated ? " (emulated GPU)" : "", run->options.output);

    if (tally->recorded < run->catalogue.count) {
        puts("The run is unfinished. Repeat the command with --resume to carry on.");
        return EXIT_SETUP;
    }
    if (tally->against.count)
        return 1;
    if (evidence == 0)
        die("no case gave evidence: %s", tally->outcomes[OUTCOME_INCONCLUSIVE].count
                                             ? "some were inconclusive"
                                             : "every selected case was skipped");
    puts(run->options.baseline ? "Every result is as the baseline expects."
                               : "Nothing required failed.");
    return 0;
}
