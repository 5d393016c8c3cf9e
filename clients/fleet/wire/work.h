/* What crosses of a turn's work. The list of files goes with the offer, and the patches only when a
 * reviewer opens the turn. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* From the result of work.get, which it changes, and the turn's record. It takes over `plan`, which
 * is {key, edited} of the approved plan, or NULL. */
json_t *work_export(json_t *work, const json_t *turn, json_t *plan, bool with_patches);

/* The `work` of item.attach. `plan_id` names the approved plan here, or is NULL. */
json_t *work_import(json_t *exported, const char *plan_id);

/* A statement's reply as its person gave it, with the comments apart. NULL if it has none. */
json_t *work_reply_in_parts(const json_t *statement);
