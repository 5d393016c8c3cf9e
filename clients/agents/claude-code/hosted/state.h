/* What `planlatch run` knows of the Claude Code in its pipe. */
#pragma once

#include "clients/agents/kit/proxy/proxy.h"
#include "clients/agents/kit/session/session.h"
#include "models.h"

#include <string.h>

/* Most frames say what they are within this much of their start. */
#define HOSTED_TYPE_BYTES 64

static inline bool claude_frame_has(struct planlatch_text line, const char *needle) {
    return memmem(line.data, line.length, needle, strlen(needle)) != NULL;
}

/* See turns.h. */
struct hosted_turns {
    bool has_host;      /* prompts come as frames, so Claude takes ours too */
    bool has_answered;  /* the model, ever */
    json_t *prompts;    /* the texts of the host's that Claude has not begun on */
    json_t *held;       /* the host's lines that wait for the end of a reply's turn */
    json_t *reply_id;   /* the uuid of the last reply, or NULL */
    bool is_ours;       /* its turn has not ended */
    bool is_queued;     /* nor begun */
    bool stops_next;    /* an interrupt is owed to the next turn that begins */
    bool has_stopped;   /* we have sent one, ever */
    json_t *message;    /* the last in this turn */
    int64_t retry_at;   /* when a limit that it has met lifts, or 0 */
    json_t *background; /* describes a task that runs there, or NULL */
};

struct relay {
    const char *socket;
    bool asks_host; /* the host asks a person, so it may get a plan that the inbox cannot settle */
    bool takes_replies;
    bool has_no_frames; /* its command line asks for another output than stream-json */
    struct proxy proxy;
    struct models models;
    struct hosted_turns turns;
    json_t *init_frame;
    json_t *outcomes;        /* frames to report, once they have been passed on */
    struct session *session; /* its waits are plans: Claude's own, and each subagent's */
    json_t *deferred;        /* the event of a plan to implement once this turn has ended */
};
