#pragma once

#include "command.h"

command_handler command_pair, command_devices;
