#pragma once

#include "command.h"

/* In planlatch itself, which starts on an agent's critical path and links only jansson. */
command_handler command_request, command_hook, command_run, command_tap;

/* In planlatch-terminal. */
command_handler command_inbox, command_list, command_show, command_approve, command_reject,
    command_watch, command_prompts, command_status, command_export, command_delete,
    command_complete, command_setup, command_doctor;
