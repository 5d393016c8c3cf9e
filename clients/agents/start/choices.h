/* Which records an agent may be started or resumed from. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

/* A stand-in's sessionId is one of these, and then a random id or that of the resumed session. */
#define STARTING_MARK "starting:"
#define RESUMING_MARK "resuming:"

/* What a UI may offer, from an array of sessions and items: {agents: [{name, title}], projects:
 * [{cwd, repo?, branch?}]}. The agents are those that are installed. The projects are those of the
 * local, unsandboxed records, the latest first. A UI must start in no other folder. */
json_t *start_choices(const json_t *records);

/* A sorted copy of an array of records. */
json_t *choices_latest_first(const json_t *records);

/* The id by which a local record's agent knows its session. NULL if there is none that is safe on a
 * command line. */
const char *choices_session_of(const json_t *record);

/* Whether a record is of a turn whose agent ran here, has gone, and can take up its session again.
 */
bool start_can_resume(const json_t *record);

/* start_can_resume, with the reason. */
bool choices_check_resume(const json_t *record, struct planlatch_error *error);
