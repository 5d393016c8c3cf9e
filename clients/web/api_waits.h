/* The API's calls for questions, permission prompts and sessions. */
#pragma once

#include "api.h"

api_handler api_ask, api_ask_answer, api_ask_hand_back, api_session_seen, api_jump;
