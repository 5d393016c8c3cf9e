/* The daemon's records as the page shows them: worded, and with safe text. page/types.js has the
 * shapes. Each gives NULL for a record that it cannot decode. */
#pragma once

#include <planlatch/value.h>

/* A Row, whose size is bounded whatever the agent sent. */
json_t *present_row(const json_t *record);

/* An Item: the row, the answer form, and the answer. */
json_t *present_item(const json_t *record);

json_t *present_session(const json_t *record);

/* The newest id that is not shown as new, from a result of prompt.list. */
json_int_t present_seen_through(const json_t *page);
json_t *present_prompt(const json_t *record, json_int_t seen_id);

json_t *present_comments(const json_t *comments);

/* Safe text, with its line breaks. */
json_t *present_block(struct planlatch_text text);
