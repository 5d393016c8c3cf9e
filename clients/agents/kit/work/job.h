/* What a session's child processes do, in plain blocking code. They share only the scratch folder.
 * A job may be cut short and done again.
 *
 * A job is {act, folder, task, turn, requestId?}. Its `task` and `turn` are spans of time, each
 * {serial, at, folder, isLate?}; a task that an approval began also has `plan` and any
 * `planRequestId`. Each working tree has a git folder in the scratch folder, and in that a manifest
 * for the start of each span. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#define JOB_START "start"   /* takes a snapshot, unless both spans have theirs */
#define JOB_END "end"       /* takes one, and saves the turn's work */
#define JOB_ATTACH "attach" /* gives that to the daemon */

#define JOB_SECONDS_MAX 120

/* False if a turn was left without its work. */
bool job_do(const json_t *job, const char *scratch, const char *socket);

/* For when nothing waits: removes what later jobs will not need. */
void job_tidy_after(const json_t *job, const char *scratch);

/* A work that only says why there is no diff. */
json_t *job_no_diff(const char *cause);
