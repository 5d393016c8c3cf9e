#include "frames.h"

#include "clients/agents/claude-code/hook.h"
#include "clients/agents/claude-code/turns/outcomes.h"
#include "clients/agents/kit/daemon/reports.h"

void frame_send_new(struct stream *stream, json_t *frame) {
    stream_insert_json(stream, frame);
    json_decref(frame);
}

void frame_send_prompt(struct stream *to_claude, struct planlatch_text text) {
    frame_send_new(to_claude,
                   json_pack("{ss s{ss so} sn}", "type", "user", "message", "role", "user",
                             "content", planlatch_text_encode(text), "parent_tool_use_id"));
}

void frames_report_outcomes(const char *socket, json_t *frames) {
    size_t i;
    const json_t *frame;
    json_array_foreach (frames, i, frame) {
        /* A reason may quote the prompt, which only the hooks have seen. */
        json_auto_t *question =
            json_pack("{sO*}", "session_id", json_object_get(frame, "session_id"));
        json_auto_t *known = claude_ask_session(socket, CLAUDE_ASK_PROMPTS, question);
        json_auto_t *report = claude_outcome_report(frame, NULL, json_object_get(known, "prompts"));
        if (report)
            reports_prompt_outcome(socket, report);
    }
    json_array_clear(frames);
}
