/* What a session shows of its pending items. sessions.h has the rest. */
#pragma once

#include "table.h"

/* Sets the record's `turnRequestId`, or removes it. */
void session_put_turn(const struct sessions *sessions, const struct session *session,
                      json_t *record, const json_t *origin);
