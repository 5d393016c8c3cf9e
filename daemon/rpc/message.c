#include "message.h"

#include "proto/support/alloc.h"

#include <string.h>

#define START "{\"jsonrpc\":\"2.0\","
#define END_OF_BOTH "}}\n" /* the result or the params, and the message */
#define ADD(message, ...) add(message, (const char *[]){__VA_ARGS__, NULL})

static struct outgoing *add(struct outgoing *message, const char *const *pieces) {
    for (; *pieces; pieces++)
        outgoing_add(message, planlatch_text_of(*pieces));
    return message;
}

struct outgoing *message_error(const char *id, const struct planlatch_error *error) {
    json_auto_t *body = planlatch_error_encode(error);
    AUTO_FREE char *text = alloc_json(body);
    return ADD(outgoing_new(), START, "\"id\":", id ? id : "null", ",\"error\":", text, "}\n");
}

struct outgoing *message_result(const char *id, const char *result) {
    return ADD(outgoing_new(), START, "\"id\":", id ? id : "null", ",\"result\":", result, "}\n");
}

struct outgoing *message_notification(const char *method, const char *params) {
    return ADD(outgoing_new(), START, "\"method\":\"", method, "\",\"params\":", params, "}\n");
}

static void start_member(struct outgoing *message, const char *name) {
    message->length -= strlen(END_OF_BOTH);
    ADD(message, message->line[message->length - 1] == '{' ? "\"" : ",\"", name, "\":");
}

void message_add(struct outgoing *message, const char *name, struct planlatch_text value) {
    start_member(message, name);
    outgoing_add(message, value);
    ADD(message, END_OF_BOTH);
}

void message_add_array(struct outgoing *message, const char *name, const char *const *values) {
    size_t bytes = 0;
    for (size_t i = 0; values[i]; i++)
        bytes += strlen(values[i]) + 1;
    outgoing_reserve(message, bytes);
    start_member(message, name);
    ADD(message, "[");
    for (size_t i = 0; values[i]; i++)
        ADD(message, i ? "," : "", values[i]);
    ADD(message, "]", END_OF_BOTH);
}
