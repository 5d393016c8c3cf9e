/* A reply carries its call's id as it was sent. jansson would refuse a number past 64 bits, and
 * spell 1.1 another way, so such an id is kept as an array that holds its text. */
#pragma once

#include <planlatch/error.h>

#define CALL_ID_BYTES_MAX 1024

/* planlatch_message_parse. `kept_id` gets a new reference if the id needs keeping. */
json_t *call_id_parse_message(char *line, size_t length, json_t **kept_id,
                              struct planlatch_error *error);

/* As JSON, for a reply. NULL stands for null. Free it. */
char *call_id_text(const json_t *id);
