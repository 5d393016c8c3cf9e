/* The API's calls for the lists of items, blocked prompts and sessions. */
#pragma once

#include "api.h"

api_handler api_items, api_matches, api_prompts, api_prompt, api_prompt_seen, api_session_seen,
    api_jump;
