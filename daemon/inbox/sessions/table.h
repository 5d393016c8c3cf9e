/* Keeping, counting and announcing sessions, for this folder's own files. */
#pragma once

#include "sessions.h"

#include <uthash.h>

#define REF_LENGTH 32

/* A session's name in the protocol. */
struct ref {
    char text[REF_LENGTH + 1];
};

struct session {
    char ref[REF_LENGTH + 1];
    enum planlatch_via via;
    enum session_state reported; /* NONE while only its items speak for it */
    size_t items;
    bool waits_alone, is_working;
    const void *holder;
    void *reporter; /* of the last report, while that is connected */
    int64_t heard_at;
    int64_t stands_in_since; /* 0 unless it stands in for an agent that is starting */
    bool has_met_stand_ins;
    char *record;           /* as JSON text; NULL until it is first published */
    size_t bytes;           /* of the record */
    json_t *blocked_digest; /* of the last prompt that a hook ended, or NULL */
    struct ref root;        /* stands for its host and its repository's folder; may be empty */
    int64_t root_shared_at; /* when another session with that root was last seen at work */
    UT_hash_handle hh;
};

/* `origin` is a report, an item or a blocked prompt. */
struct ref session_ref_of(const json_t *origin, enum planlatch_via via);
struct session *session_find(const struct sessions *sessions, struct planlatch_text ref);
struct session *session_find_by_origin(const struct sessions *sessions, const json_t *origin,
                                       enum planlatch_via via);

/* A new one must be published or discarded. */
struct session *session_find_or_add(struct sessions *sessions, const json_t *origin,
                                    enum planlatch_via via);
void session_discard(struct sessions *sessions, struct session *session);

/* A copy to read or change. */
json_t *session_record(const struct session *session);

/* Whether the record fits in place of the session's last. */
bool session_has_room(const struct sessions *sessions, const struct session *session,
                      const json_t *record);

/* For a change that leaves its state as it is. */
void session_store_and_announce(struct sessions *sessions, struct session *session,
                                const json_t *record);

/* Brings the record up to date. `since` counts if its state changes. An ended session is freed. */
void session_publish(struct sessions *sessions, struct session *session, json_t *record,
                     int64_t since);

void session_set_reported(struct sessions *sessions, struct session *session,
                          enum session_state state);

/* It stays, as waiting, while it has pending items. */
void session_end(struct sessions *sessions, struct session *session, struct moment now);
