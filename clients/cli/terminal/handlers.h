/* The commands of planlatch-terminal. */
#pragma once

#include "clients/cli/command.h"

command_handler command_list, command_show, command_answer, command_hand_back, command_sessions,
    command_inbox, command_jump, command_prompts, command_status, command_export, command_delete,
    command_complete, command_start, command_resume, command_reply, command_dismiss, command_stop;
