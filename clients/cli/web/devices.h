#pragma once

#include "clients/cli/command.h"

command_handler command_pair, command_devices;
