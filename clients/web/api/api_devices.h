/* The calls that concern a device rather than the daemon. They write to disk. */
#pragma once

#include "api.h"

api_handler api_pair, api_device_used;
