/* The files of a results folder. Each function exits if it cannot write. */
#pragma once

#include "journal.h"
#include "run.h"

#define MANIFEST "run.json"
#define RECORDS "results.jsonl"
#define JOURNAL "attempts.jsonl"

/* Exits, before anything is launched, if the folder cannot take this run. */
void folder_check(const struct options *options);
/*
 * Makes the folder this run's. If it holds a run to resume, that is checked. Records go to a new
 * file until folder_commit(), so a resume that is refused leaves the old ones alone.
 */
void folder_open(struct run *run);
/* Hands over the attempts of the run that is resumed, if there is one. */
void folder_replay(const struct run *run, const struct replay *replay);
void folder_commit(const struct run *run);

void folder_add_attempt(const struct attempt *attempt);
void folder_add_record(const struct result *result, bool required);
void folder_save_manifest(const struct run *run);
/* Keeps what the library printed during a step, and returns the file's name in the folder. */
char *folder_keep_log(const struct step *step, const struct text *printed);

/* Makes a folder for file cases inside `parent`, until exit. Returns its absolute path. */
const char *folder_for_io(const char *parent);
