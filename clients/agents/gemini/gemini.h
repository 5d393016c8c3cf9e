/* One Gemini, which may have several sessions in turn. */
#pragma once

#include "clients/agents/kit/hooks/left_running.h"
#include "clients/agents/kit/hooks/line_tail.h"
#include "held_call.h"

struct held_turn {
    struct hook_caller *hook; /* AfterAgent; NULL unless it is held */
    bool is_allowed;
    bool is_sent; /* the session's reply has come back as a prompt */
    /* A reply that Esc has overtaken. It still comes as a prompt, and goes no further. */
    json_t *dropped;
};

struct gemini {
    struct held_call call; /* first, so that the session's context is both */
    struct held_turn turn;
    const struct session_process *process;
    struct left_running left_running;
    bool has_ended;

    /* What the transcript has shown of the turn. */
    struct line_tail transcript;
    bool prompt_is_open; /* nothing has shown yet that the model got it */
    json_t *message;     /* the model's last, as an entry */
    json_t *error;       /* the last since that */
    int64_t fails_at;    /* when that ends the turn, unless AfterAgent comes first; or 0 */
};
