/* The commands of planlatch itself, which starts on an agent's critical path and links little. */
#pragma once

#include "clients/cli/command.h"

command_handler command_request, command_ask, command_hook, command_proxy, command_run, command_tap;

/* These are in planlatch-setup, unless there is only the one static program. */
command_handler command_setup, command_doctor;
