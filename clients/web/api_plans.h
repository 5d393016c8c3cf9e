/* The API's calls for lists, plans and their drafts. */
#pragma once

#include "api.h"

api_handler api_list, api_items, api_prompts, api_prompt, api_plan, api_draft_get, api_open,
    api_compare, api_answer, api_draft_save, api_draft_carry;
