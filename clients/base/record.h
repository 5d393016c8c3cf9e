/* What UIs read straight from a JSON record, without decoding all of it. */
#pragma once

#include <planlatch/plan.h>

/* A plan's id; empty for any other record. */
const char *record_id(const json_t *record);

/* A prompt outcome's id; 0 for any other record. */
int64_t record_prompt_id(const json_t *record);

int64_t record_created_at(const json_t *record);
enum planlatch_state record_state(const json_t *record);

/* Whether two records are of one plan. The id is not enough: it can be used again once its plan has
 * been deleted. */
bool record_is_same_plan(const json_t *a, const json_t *b);

/* False for plans that have no session. */
bool record_is_same_session(const json_t *a, const json_t *b);

/* Whether `earlier` is the revision before this plan, and not a later plan that took its id. */
bool record_follows(const json_t *record, const json_t *earlier);

/* {requestId, digest}: the params that tie an answer or a draft to this record's text. A daemon
 * older than digests gives none, and gets none. */
json_t *record_target(const json_t *record);

/* A copy without the plan's texts, as lists have it. */
json_t *record_without_texts(const json_t *record);
