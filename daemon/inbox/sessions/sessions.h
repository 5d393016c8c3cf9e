/* What each agent is doing. This is in memory only: agents report again when the daemon is back. */
#pragma once

#include "daemon/moment.h"
#include "daemon/store/records/item.h"
#include "proto/fields.h"

/* For each socket. Sessions that are known only by their pending items do not count. */
#define SESSIONS_MAX 2000
#define SESSION_TEXT_BYTES_MAX 2048
/* For each socket's records as JSON, where a control character takes six bytes. Past this budget a
 * report is still taken, with no prompt and with short texts. */
#define SESSIONS_BYTES_MAX ((size_t)4 << 20)
#define SESSION_SHORT_TEXT_BYTES_MAX 64
#define SESSION_SILENCE_MS (INT64_C(24) * 60 * 60 * 1000)

struct session;

/* Start from the first two members. */
struct sessions {
    void (*announce)(void *context, const char *record);
    void *context;
    struct session *table;
    size_t reported[2];   /* by enum planlatch_via */
    size_t bytes[2];      /* the same */
    size_t waiting_alone; /* on something that is not in the inbox */
    size_t working;
    json_t *turns; /* {requestId, ref} of each conversation's pending turn; may be NULL */
};

/* The connection that a report came by. */
struct session_source {
    void *reporter; /* may be NULL */
    bool holds;     /* the session ends when that is released */
};

void sessions_deinit(struct sessions *sessions);

/* Takes the params of session.report, and gives its result. */
json_t *sessions_report(struct sessions *sessions, struct fields *params, enum planlatch_via via,
                        struct session_source source, struct moment now);
void sessions_release(struct sessions *sessions, const void *reporter, struct moment now);

/* For a session that has just been reported. The first time, this ends the stand-in that it
 * replaces, or itself if it is one that is not needed. Gives that one's reporter, or NULL. */
void *sessions_end_stand_in(struct sessions *sessions, struct planlatch_text ref,
                            struct moment now);

/* These take the params of session.stop and session.reopen. They give the reporter that is to be
 * told, or NULL with an error. */
void *sessions_check_stop(const struct sessions *sessions, struct fields *params);
void *sessions_check_reopen(const struct sessions *sessions, struct fields *params);

/* Ends those that nothing holds, and that have not been heard of for a long time. */
void sessions_end_silent(struct sessions *sessions, struct moment now);

/* Marks a session's finished turn as seen. False unless an unseen one ended at that time. */
bool sessions_mark_seen(struct sessions *sessions, struct planlatch_text ref, int64_t since);

/* Takes the record of a blocked prompt. Its session stops showing that prompt, and does not take it
 * from a later report. */
void sessions_drop_blocked_prompt(struct sessions *sessions, const json_t *outcome,
                                  enum planlatch_via via);

/* For an item that becomes pending, and then for its end. NULL stands for no session: the item has
 * none, or there is no room for it. */
struct session *sessions_add_item(struct sessions *sessions, const struct item *item,
                                  struct moment now);
void sessions_remove_item(struct sessions *sessions, struct session *session, struct moment now);

/* For a turn that has become pending or has ended. It makes no session wait, nor lists one. */
void sessions_note_turn(struct sessions *sessions, const struct item *turn, struct moment now);

/* Whether another session has worked in the same repository's folder as a turn's, since then. */
bool sessions_shared_root_since(const struct sessions *sessions, const struct item *turn,
                                int64_t time);

/* The id of a conversation's pending turn, in whichever `instance`; absent if there is none. */
struct planlatch_text sessions_turn_of(const struct sessions *sessions, const json_t *origin,
                                       enum planlatch_via via);

/* The records, in an array to free that ends with NULL. They last until a session changes. */
const char **sessions_records(const struct sessions *sessions);
