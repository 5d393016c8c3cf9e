/* The daemon's records as the page shows them: worded, and with safe text. page/types.js has the
 * shapes. Each gives NULL for a record that it cannot decode. */
#pragma once

#include <planlatch/value.h>

/* A Row, whose size is bounded whatever the agent sent. */
json_t *row_json(const json_t *record);

/* An Item: the row, the answer form, and the answer. */
json_t *item_json(const json_t *record);

json_t *session_json(const json_t *record);

/* A blocked prompt. It is shown as new if its id is above `seen_id`. */
json_t *blocked_prompt_json(const json_t *record, json_int_t seen_id);

/* One on the work keeps its raw `path` and `quote`, and gains safe copies. */
json_t *comments_json(const json_t *comments);

/* Text that changes when a turn's work does. NULL if the turn has none. */
json_t *work_version_json(const json_t *record);

json_t *safe_line_json(struct planlatch_text text);

/* Safe text, with its line breaks. */
json_t *safe_block_json(struct planlatch_text text);
