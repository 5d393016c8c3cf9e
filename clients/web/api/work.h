/* The API's calls for a turn's work. */
#pragma once

#include "daemon_client.h"

api_handler api_work, api_shown_comments;

/* Finding the words that changed costs more than all the rest of a diff, so the page asks for those
 * of the lines in sight. */
api_handler api_changed_words;
