#include "frames.h"

void frame_send_new(struct stream *stream, json_t *frame) {
    stream_insert_json(stream, frame);
    json_decref(frame);
}

void frame_send_prompt(struct stream *to_claude, struct planlatch_text text) {
    frame_send_new(to_claude,
                   json_pack("{ss s{ss so} sn}", "type", "user", "message", "role", "user",
                             "content", planlatch_text_encode(text), "parent_tool_use_id"));
}
