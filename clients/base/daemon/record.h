/* What UIs read straight from a JSON record, without decoding all of it. */
#pragma once

#include "proto/items/kind.h"
#include "proto/items/turn.h"
#include <planlatch/plan.h>

/* An item's id; empty for any other record. */
const char *record_id(const json_t *record);

/* What names a session; NULL for any other record. */
const char *record_session_ref(const json_t *record);

/* A prompt outcome's id; 0 for any other record. */
int64_t record_prompt_id(const json_t *record);

/* When an item or a prompt outcome came, or when a session entered its state. */
int64_t record_created_at(const json_t *record);

/* 0 for an item that has not ended. */
int64_t record_ended_at(const json_t *record);
enum planlatch_state record_state(const json_t *record);

/* Whether it names a host that is not this one. */
bool record_is_remote(const json_t *record);

/* The name of the fleet's machine that it was imported from; absent for this daemon's own. */
struct planlatch_text record_machine(const json_t *record);

/* Whether it came by an agent socket, here or on its own machine. */
bool record_is_sandboxed(const json_t *record);

/* Whether it is pending, and the machine that it was imported from is silent. */
bool record_is_unreachable(const json_t *record);

/* Whether its folder and its pane are this machine's. A sandbox may lie about both. */
bool record_is_local(const json_t *record);

/* Whether a session waits on something that only its own terminal can answer. */
bool record_waits_alone(const json_t *session);

/* Appends the sessions that do to an array. */
void records_add_waiting_alone(json_t *records, const json_t *sessions);

/* Whether it is of a session whose turn has ended, and nobody has seen that. */
bool record_is_unseen(const json_t *session);

/* The params of session.markSeen. */
json_t *record_seen_mark(const json_t *session);

/* How much a session needs a person: higher for more. */
int record_session_need(const json_t *session);

bool record_is_turn(const json_t *record);

/* The groups of the inbox, in their order. */
enum inbox_group {
    GROUP_BLOCKING, /* any other item, or a session that waits in its terminal */
    GROUP_FAILED,   /* a turn that failed or died */
    GROUP_FINISHED, /* one that finished or was stopped */
};
enum inbox_group record_group(const json_t *record);

/* Whether two pending items may be answered together: two turns, or two permission prompts that
 * show the very same call. */
bool record_asks_same(const json_t *a, const json_t *b);

/* Whether a session has a turn under way that the inbox can stop. */
bool record_can_stop(const json_t *session);

/* Whether a session is idle, and session.reopen would bring its last turn back to the inbox. Its
 * `turnRequestId` then names that, as it does any turn of its that is pending. */
bool record_can_reopen(const json_t *session);

/* The params of session.stop, for the turn that this record shows; and of session.reopen. */
json_t *record_session_target(const json_t *session);

/* Sorts an array, the lowest rank first. Items of one rank keep their order. */
typedef int64_t record_ranker(const json_t *record, const void *context);
void records_sort(json_t *records, record_ranker *rank, const void *context);

/* Sorts sessions by their need, and then by how long they have needed one. */
void records_sort_sessions(json_t *sessions);

/* Whether two records are of one item. The id is not enough: it can be used again once its item has
 * been deleted. */
bool record_is_same_item(const json_t *a, const json_t *b);

/* False for plans that have no session. */
bool record_is_same_session(const json_t *a, const json_t *b);

/* Whether `earlier` is the revision before this plan, and not a later plan that took its id. */
bool record_follows(const json_t *record, const json_t *earlier);

/* {requestId, digest}: the params that tie an answer or a draft to this record's text. */
json_t *record_target(const json_t *record);

/* The params of item.cancel that make its agent ask in its own dialog. */
json_t *record_hand_back(const json_t *record);

/* A copy without a plan's texts or a preview, as lists have it, and without an outcome's prompt. */
json_t *record_without_texts(const json_t *record);

/* Gives the same record, whose texts now have lines even if they came with CR alone as line end. */
json_t *record_for_reading(json_t *record);

/* The edit that was approved, or else the agent's text. */
struct planlatch_text record_plan_text(const json_t *record);
