/* Gemini's transcript has what its hooks lack: the model's calls and its last message by itself,
 * errors, Esc, and a prompt that another hook has ended. */
#pragma once

#include "gemini.h"

/* Takes in the new entries. */
void transcript_follow(struct gemini *gemini);

/* Forgets the last turn's message and error. */
void transcript_forget_turn(struct gemini *gemini);

/* How the turn has ended. `response` is AfterAgent's, or absent. */
struct turn_ending transcript_ending(const struct gemini *gemini, struct planlatch_text response);

/* The model's words for a command that it has called for, if it gave any. */
struct planlatch_text transcript_description(const struct gemini *gemini, const char *command);

/* Names a call for session_end_call, since hooks get no id. Free it. */
char *transcript_call_name(const char *tool, const json_t *input);
