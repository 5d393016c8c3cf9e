/* The API's calls that start an agent, or resume one. */
#pragma once

#include "daemon_client.h"

api_handler api_start_choices, api_start, api_resume;
