/* The API's calls for questions, permission prompts and sessions. */
#pragma once

#include "daemon_client.h"

typedef json_t *api_handler(struct daemon_client *daemon, json_t *params,
                            struct planlatch_error *error);

api_handler api_ask, api_ask_answer, api_ask_hand_back, api_session_seen, api_jump;
