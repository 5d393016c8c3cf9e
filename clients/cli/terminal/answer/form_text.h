/* An item's form, in the words of the command line. */
#pragma once

#include "clients/cli/command.h"

/* Prints what may be picked, and commands that can answer this text and no other. */
void form_text_print(const struct invocation *invocation, const json_t *record);

/* Prints what a plan's approval granted, and what else it could have asked for. */
void form_text_print_effect(const json_t *record);

/* The commands that act on a session, as it is now. */
void form_text_print_for_session(const struct invocation *invocation, const json_t *session);

/* Says how an item has ended, after `label`, and gives the exit status for that. */
int form_text_complain_ended(const char *label, const json_t *record);
