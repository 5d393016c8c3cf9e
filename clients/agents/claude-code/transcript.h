/* A session's transcript, which holds what no hook event reports. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/framing.h>
#include <sys/types.h>

struct transcript {
    const char *path; /* NULL if the event names none */
    off_t offset;
    struct planlatch_framer lines;
};

#define AUTO_TRANSCRIPT CLEANUP(transcript_deinit)

/* Starts at the present end of the event's transcript, which need not exist yet. */
struct transcript transcript_from_end(const json_t *event);

/* The same for any file of JSON lines. `path` is borrowed, and may be NULL. */
struct transcript transcript_at_end(const char *path);
void transcript_deinit(struct transcript *transcript);

/* The next entry written since, among those whose line holds `needle`; NULL if there is none yet.
 */
json_t *transcript_next(struct transcript *transcript, const char *needle);

/* Whether the entries written since include one for a tool call that the person turned down. */
bool transcript_has_rejection(struct transcript *transcript);

/* False only if the transcript has that tool call, and none after it. It reads the whole file. */
bool transcript_may_have_calls_after(const json_t *event, const char *tool_use_id);
