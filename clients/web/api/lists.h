/* The API's calls for the lists of items, blocked prompts and sessions. */
#pragma once

#include "daemon_client.h"

api_handler api_items, api_matches, api_alike, api_prompts, api_prompt, api_count_unseen_prompts,
    api_jump;
