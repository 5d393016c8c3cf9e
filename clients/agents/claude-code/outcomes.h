/* Prompt outcomes, which Claude Code spells one way in its stream and another in its transcript.
 * Both carry the same uuid, so an outcome that is seen twice is stored once. */
#pragma once

#include <planlatch/value.h>

/* Reports the outcome in a stream frame or transcript entry. False if it has none. `prompt` may be
 * absent, and is then taken from the entry if that quotes it. */
bool claude_report_outcome(const char *socket, const json_t *entry, struct planlatch_text prompt);

/* The same for each frame of an array, which it empties. */
void claude_report_outcomes(const char *socket, json_t *frames);

/* A line of stream-json, parsed only if it may hold an outcome; else NULL. */
json_t *claude_outcome_frame(struct planlatch_text line);

/* Parses a line without changing it, so that it can still be passed on as it came. */
json_t *claude_parse_frame(struct planlatch_text line);
bool claude_frame_has(struct planlatch_text line, const char *needle);
