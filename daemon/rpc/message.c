#include "message.h"

#include "proto/support/alloc.h"

#define TEXT(string) planlatch_text_of(string)

static char *dump(const json_t *json) {
    return alloc_check(json_dumps(json ? json : json_null(), JSON_COMPACT | JSON_ENCODE_ANY));
}

/* An object's text, left open for more members. */
static struct planlatch_text opened(struct planlatch_text object) {
    return (struct planlatch_text){object.data, object.length - 1};
}

static struct outgoing *reply(const json_t *id, const char *kind, const json_t *body) {
    AUTO_FREE char *id_text = dump(id);
    AUTO_FREE char *body_text = dump(body);
    struct planlatch_text pieces[] = {TEXT("{\"jsonrpc\":\"2.0\",\"id\":"), TEXT(id_text),
                                      TEXT(kind), TEXT(body_text), TEXT("}")};
    return outgoing_join(pieces, COUNT_OF(pieces));
}

struct outgoing *message_result(const json_t *id, const json_t *result) {
    return reply(id, ",\"result\":", result);
}

struct outgoing *message_error(const json_t *id, const struct planlatch_error *error) {
    json_auto_t *body = planlatch_error_encode(error);
    return reply(id, ",\"error\":", body);
}

static struct outgoing *result_with(const json_t *id, const json_t *head, const char *name,
                                    const struct planlatch_text *records, size_t count,
                                    bool as_array) {
    AUTO_FREE char *id_text = dump(id);
    AUTO_FREE char *head_text = dump(head);
    struct planlatch_text members = opened(TEXT(head_text));
    AUTO_FREE char *start =
        alloc_format("{\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":%.*s,\"%s\":%s", id_text,
                     (int)members.length, members.data, name, as_array ? "[" : "");
    AUTO_FREE struct planlatch_text *pieces = alloc_zeroed(2 * count + 2, sizeof *pieces);
    size_t used = 0;
    pieces[used++] = TEXT(start);
    for (size_t i = 0; i < count; i++) {
        pieces[used++] = TEXT(i ? "," : "");
        pieces[used++] = records[i];
    }
    pieces[used++] = TEXT(as_array ? "]}}" : "}}");
    return outgoing_join(pieces, used);
}

struct outgoing *message_result_with_record(const json_t *id, const json_t *head, const char *name,
                                            struct planlatch_text record) {
    return result_with(id, head, name, &record, 1, false);
}

struct outgoing *message_result_with_records(const json_t *id, const json_t *head, const char *name,
                                             const struct planlatch_text *records, size_t count) {
    return result_with(id, head, name, records, count, true);
}

struct outgoing *message_notification(const char *method, struct planlatch_text params,
                                      const json_t *content) {
    AUTO_FREE char *content_text = content ? dump(content) : NULL;
    struct planlatch_text pieces[] = {TEXT("{\"jsonrpc\":\"2.0\",\"method\":\""),
                                      TEXT(method),
                                      TEXT("\",\"params\":"),
                                      opened(params),
                                      TEXT(content ? ",\"planContent\":" : ""),
                                      TEXT(content ? content_text : ""),
                                      TEXT("}}")};
    return outgoing_join(pieces, COUNT_OF(pieces));
}
