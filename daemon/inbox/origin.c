#include "origin.h"

#include "proto/items/members.h"

#define IMPORTED_BYTES_MAX 2048

/* `imported` is kept as it came, for its importer to find again. */
static void copy_imported(struct fields *params, json_t *record) {
    struct fields imported = fields_open_member(params, "imported");
    fields_words(&imported, "machine");
    fields_time(&imported, "createdAt");
    if (json_dumpb(imported.object, NULL, 0, JSON_COMPACT) > IMPORTED_BYTES_MAX)
        fields_fail(params, "imported", "is larger than 2 KiB");
    json_object_set(record, "imported", fields_get(params, "imported"));
}

void origin_copy(struct fields *params, json_t *record) {
    const char *name;
    for (size_t i = 0; (name = member_next(MEMBER_OF_ORIGIN, &i));)
        fields_copy_texts(params, (const char *[]){name, NULL}, record);
    if (fields_get(params, "imported"))
        copy_imported(params, record);
    if (!fields_get(params, "terminal"))
        return;
    struct fields given = fields_open_member(params, "terminal");
    json_auto_t *terminal = json_object();
    fields_copy_texts(&given, (const char *[]){"tmuxSocket", "tmuxPane", NULL}, terminal);
    if (json_object_size(terminal))
        json_object_set(record, "terminal", terminal);
}

json_t *origin_created_at(const json_t *record, struct moment now) {
    int64_t at_home = fields_peek_time(json_object_get(record, "imported"), "createdAt");
    return planlatch_time_encode(at_home > 0 && at_home < now.wall ? at_home : now.wall);
}
