#include "message.h"

#include "call_id.h"
#include "proto/support/alloc.h"

#define TEXT(string) planlatch_text_of(string)

static char *dump(const json_t *json) {
    return alloc_check(json_dumps(json ? json : json_null(), JSON_COMPACT | JSON_ENCODE_ANY));
}

/* An object's text, left open for more members. */
static struct planlatch_text opened(struct planlatch_text object) {
    return (struct planlatch_text){object.data, object.length - 1};
}

static struct outgoing *reply(const json_t *id, const char *kind, struct planlatch_text body) {
    AUTO_FREE char *id_text = call_id_text(id);
    struct planlatch_text pieces[] = {TEXT("{\"jsonrpc\":\"2.0\",\"id\":"), TEXT(id_text),
                                      TEXT(kind), body, TEXT("}")};
    return outgoing_join(pieces, COUNT_OF(pieces));
}

struct outgoing *message_result_text(const json_t *id, struct planlatch_text result) {
    return reply(id, ",\"result\":", result);
}

struct outgoing *message_result(const json_t *id, const json_t *result) {
    AUTO_FREE char *text = dump(result);
    return message_result_text(id, TEXT(text));
}

struct outgoing *message_error(const json_t *id, const struct planlatch_error *error) {
    json_auto_t *body = planlatch_error_encode(error);
    AUTO_FREE char *text = dump(body);
    return reply(id, ",\"error\":", TEXT(text));
}

struct outgoing *message_result_with(const json_t *id, const json_t *head,
                                     const struct message_member *members, size_t count) {
    AUTO_FREE char *id_text = call_id_text(id);
    AUTO_FREE char *head_text = dump(head);
    size_t room = 5, used = 0;
    for (size_t i = 0; i < count; i++)
        room += 4 + 2 * members[i].count;
    AUTO_FREE struct planlatch_text *pieces = alloc_zeroed(room, sizeof *pieces);
    pieces[used++] = TEXT("{\"jsonrpc\":\"2.0\",\"id\":");
    pieces[used++] = TEXT(id_text);
    pieces[used++] = TEXT(",\"result\":");
    pieces[used++] = opened(TEXT(head_text));
    for (const struct message_member *member = members; member < members + count; member++) {
        pieces[used++] = TEXT(member > members || json_object_size(head) ? ",\"" : "\"");
        pieces[used++] = TEXT(member->name);
        pieces[used++] = TEXT(member->is_array ? "\":[" : "\":");
        for (size_t i = 0; i < member->count; i++) {
            pieces[used++] = TEXT(i ? "," : "");
            pieces[used++] = member->records[i];
        }
        pieces[used++] = TEXT(member->is_array ? "]" : "");
    }
    pieces[used++] = TEXT("}}");
    return outgoing_join(pieces, used);
}

struct outgoing *message_notification(const char *method, struct planlatch_text params,
                                      struct planlatch_text content) {
    struct planlatch_text pieces[] = {TEXT("{\"jsonrpc\":\"2.0\",\"method\":\""),
                                      TEXT(method),
                                      TEXT("\",\"params\":"),
                                      opened(params),
                                      TEXT(content.data ? ",\"planContent\":" : ""),
                                      content.data ? content : TEXT(""),
                                      TEXT("}}")};
    return outgoing_join(pieces, COUNT_OF(pieces));
}
