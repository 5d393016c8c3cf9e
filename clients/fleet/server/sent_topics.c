#include "sent_topics.h"

#include "clients/base/system/file.h"
#include "clients/fleet/wire/wire.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <fcntl.h>
#include <string.h>

#define FILE_BYTES_MAX ((size_t)4 << 20)

static bool raise_parts(struct sent_topics *sent, const char *topic, size_t parts) {
    return parts > (size_t)json_integer_value(json_object_get(sent->parts, topic)) &&
           json_object_set_new(sent->parts, topic, json_integer((json_int_t)parts)) == 0;
}

bool sent_topics_open(struct sent_topics *sent, const char *machine,
                      struct planlatch_error *error) {
    AUTO_FREE char *name = alloc_format("fleet/sent-by-%s", machine);
    *sent = (struct sent_topics){file_state_path(name, error), json_object()};
    AUTO_CONTENTS struct file_contents file = {0};
    if (!sent->path || !file_read(sent->path, FILE_BYTES_MAX, &file, NULL))
        return sent->path;
    for (struct planlatch_text line, rest = file_text(&file);
         planlatch_text_next_line(&rest, &line);) {
        const char *space = memchr(line.data, ' ', line.length);
        struct planlatch_text topic = {line.data, space ? (size_t)(space - line.data) : 0};
        size_t parts = space ? strtoul(space, NULL, 10) : 0;
        AUTO_FREE char *copy = alloc_format("%.*s", (int)topic.length, topic.data);
        if (wire_is_name(topic) && parts <= wire_part_count(WIRE_DOCUMENT_BYTES))
            raise_parts(sent, copy, parts);
    }
    return true;
}

void sent_topics_deinit(struct sent_topics *sent) {
    free(sent->path);
    json_decref(sent->parts);
}

void sent_topics_note(struct sent_topics *sent, const char *topic, size_t parts) {
    if (!raise_parts(sent, topic, parts))
        return;
    AUTO_CLOSE int fd = open(sent->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    dprintf(fd, "%s %zu\n", topic, parts);
}

void sent_topics_keep_only(struct sent_topics *sent, const char *boot) {
    AUTO_BUFFER struct buffer lines = {0};
    const char *topic;
    json_t *parts;
    json_object_foreach (sent->parts, topic, parts)
        if (string_after(topic, boot))
            buffer_add_format(&lines, "%s %lld\n", topic, json_integer_value(parts));
    file_replace(sent->path, buffer_text(&lines), NULL);
}
