#include "ledger.h"

#include "clients/base/system/file.h"
#include "clients/fleet/wire/wire.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <fcntl.h>
#include <string.h>

#define LEDGER_BYTES_MAX ((size_t)4 << 20)

static bool raise_parts(struct ledger *ledger, const char *topic, size_t parts) {
    return parts > (size_t)json_integer_value(json_object_get(ledger->parts, topic)) &&
           json_object_set_new(ledger->parts, topic, json_integer((json_int_t)parts)) == 0;
}

bool ledger_open(struct ledger *ledger, const char *machine, struct planlatch_error *error) {
    AUTO_FREE char *name = alloc_format("fleet/sent-by-%s", machine);
    *ledger = (struct ledger){file_state_path(name, error), json_object()};
    AUTO_CONTENTS struct file_contents file = {0};
    if (!ledger->path || !file_read(ledger->path, LEDGER_BYTES_MAX, &file, NULL))
        return ledger->path;
    for (struct planlatch_text line, rest = file_text(&file);
         planlatch_text_next_line(&rest, &line);) {
        const char *space = memchr(line.data, ' ', line.length);
        struct planlatch_text topic = {line.data, space ? (size_t)(space - line.data) : 0};
        size_t parts = space ? strtoul(space, NULL, 10) : 0;
        AUTO_FREE char *copy = alloc_format("%.*s", (int)topic.length, topic.data);
        if (wire_is_name(topic) && parts <= wire_part_count(WIRE_DOCUMENT_BYTES))
            raise_parts(ledger, copy, parts);
    }
    return true;
}

void ledger_deinit(struct ledger *ledger) {
    free(ledger->path);
    json_decref(ledger->parts);
}

void ledger_note(struct ledger *ledger, const char *topic, size_t parts) {
    if (!raise_parts(ledger, topic, parts))
        return;
    AUTO_CLOSE int fd = open(ledger->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    dprintf(fd, "%s %zu\n", topic, parts);
}

void ledger_keep_only(struct ledger *ledger, const char *boot) {
    AUTO_BUFFER struct buffer lines = {0};
    const char *topic;
    json_t *parts;
    json_object_foreach (ledger->parts, topic, parts)
        if (string_after(topic, boot))
            buffer_add_format(&lines, "%s %lld\n", topic, json_integer_value(parts));
    file_replace(ledger->path, buffer_text(&lines), NULL);
}
