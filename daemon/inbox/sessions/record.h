/* What a session's record keeps of its reports and items. Each text is cut to `bytes_max`. */
#pragma once

#include <jansson.h>

void session_put_origin(json_t *record, const json_t *origin, size_t bytes_max);
void session_put_report(json_t *record, const json_t *report, size_t bytes_max);

/* Of the prompt as a session would keep it. NULL if there is none. */
json_t *session_prompt_digest(const json_t *from);
