/* The API's calls for one item, of any kind, and its draft. */
#pragma once

#include "daemon_client.h"

api_handler api_item, api_open, api_compare, api_whole_reply, api_answer, api_hand_back,
    api_draft_get, api_draft_move;

/* Gives the record that {requestId, digest} names, and both are required. A change then takes that
 * digest to the daemon, which checks it as it commits. */
api_handler api_get_shown;
