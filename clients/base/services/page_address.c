#include "page_address.h"

#include "clients/base/daemon/record.h"
#include "clients/base/system/file.h"
#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <ctype.h>

#define FILE_NAME "web/address.json"
#define CONVERSATION_BYTES_MAX 256

struct page_address page_address_load(void) {
    AUTO_FREE char *path = file_state_path(FILE_NAME, NULL);
    json_auto_t *json = path ? file_read_json(path) : NULL;
    double port = json_number_value(json_object_get(json, "port"));
    struct planlatch_text url = fields_peek(json, "url");
    return (struct page_address){port >= 1 && port <= UINT16_MAX ? (int)port : 0,
                                 url.length ? alloc_string(url) : NULL,
                                 fields_is_true(json, "hasProxySocket")};
}

bool page_address_save(int port, const char *url, bool has_proxy_socket,
                       struct planlatch_error *error) {
    AUTO_FREE char *path = file_state_path(FILE_NAME, error);
    json_auto_t *json =
        json_pack("{si ss* sb}", "port", port, "url", url, "hasProxySocket", has_proxy_socket);
    return path && file_replace_with_json(path, json, error);
}

void page_address_deinit(struct page_address *address) {
    free(address->url);
}

void page_add_segment(struct buffer *address, struct planlatch_text text) {
    buffer_add_string(address, "/");
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        bool is_plain = byte < 0x80 && (isalnum(byte) || byte == '-' || byte == '_');
        buffer_add_format(address, is_plain ? "%c" : "%%%02X", byte);
    }
}

void page_add_conversation(struct buffer *address, const json_t *record) {
    struct planlatch_text agent = fields_peek(record, "agent"),
                          session = fields_peek(record, "sessionId");
    if (!session.length || agent.length + session.length > CONVERSATION_BYTES_MAX ||
        fields_peek(record, "subagentId").length)
        return;
    page_add_segment(address, fields_peek(record, "via"));
    page_add_segment(address, agent);
    page_add_segment(address, session);
}

void page_add_item(struct buffer *address, const json_t *record) {
    buffer_add_string(address, kind_of(record) == KIND_PLAN ? "/plan"
                               : record_is_turn(record)     ? "/turn"
                                                            : "/item");
    page_add_segment(address, planlatch_text_of(record_id(record)));
    if (record_is_turn(record))
        page_add_conversation(address, record);
}

char *page_link(enum page_reader reader, const json_t *record) {
    AUTO_PAGE_ADDRESS struct page_address address = page_address_load();
    struct buffer link = {0};
    if (reader == PAGE_ON_A_DEVICE && address.url)
        buffer_add_format(&link, "%s/#", address.url);
    else if (reader == PAGE_ON_THIS_MACHINE && address.port)
        buffer_add_format(&link, "http://127.0.0.1:%d/#", address.port);
    else
        return NULL;
    if (*record_id(record)) {
        page_add_item(&link, record);
    } else {
        buffer_add_string(&link, !record                    ? "/"
                                 : record_prompt_id(record) ? "/prompts"
                                                            : "/sessions");
    }
    return buffer_take(&link);
}
