/* The rows of the inbox that are marked, to be answered at once. */
#include "lists.h"

#include "clients/base/daemon/record.h"

size_t lists_marked_count(const struct lists *lists) {
    return lists->tab == TAB_INBOX ? json_object_size(lists->marked) : 0;
}

bool lists_is_marked(const struct lists *lists, const json_t *record) {
    return lists_marked_count(lists) &&
           record_is_same_item(json_object_get(lists->marked, record_id(record)), record);
}

json_t *lists_marked(const struct lists *lists) {
    json_t *records = json_array(), *record;
    const char *id;
    json_object_foreach (lists->marked, id, record)
        json_array_append(records, record);
    return records;
}

void lists_unmark_ended(struct lists *lists) {
    const char *id;
    json_t *record;
    void *next;
    json_object_foreach_safe (lists->marked, next, id, record) {
        if (!context_is_pending(lists->context, record))
            json_object_del(lists->marked, id);
    }
}

static bool mark(struct lists *lists, json_t *record) {
    const json_t *first = json_object_iter_value(json_object_iter(lists->marked));
    const char *why_not = NULL;
    bool can_join_others = record_asks_same(record, record); /* false of a plan or an edit */
    if (!context_is_pending(lists->context, record) || !can_join_others)
        why_not = "Only turns, and permission prompts other than edits, can be answered at once.";
    else if (first && !record_asks_same(record, first))
        why_not = "This does not ask the very same as what is marked. Esc clears the marks.";
    if (why_not)
        context_notice(lists->context, TONE_WARNING, why_not);
    else
        json_object_set(lists->marked, record_id(record), record);
    return !why_not;
}

/* Failures are not like finished turns: one is told to go on, and the other is dismissed. */
static void mark_alike(struct lists *lists, const json_t *like) {
    size_t i;
    json_t *record;
    json_object_del(lists->marked, record_id(like)); /* so that they are in the list's order */
    json_array_foreach (lists->tabs[TAB_INBOX].records, i, record)
        if (context_is_pending(lists->context, record) && record_asks_same(record, like) &&
            record_group(record) == record_group(like))
            mark(lists, record);
}

bool lists_marks_request(struct lists *lists, struct request request) {
    json_t *selected = lists_selected(lists);
    if (request.name == REQUEST_CANCEL && lists_marked_count(lists)) {
        json_object_clear(lists->marked);
    } else if (request.name == REQUEST_MARK && selected) {
        if (json_object_del(lists->marked, record_id(selected)) == 0 || mark(lists, selected))
            lists_request(lists, (struct request){.name = REQUEST_DOWN});
    } else if (request.name == REQUEST_MARK_ALIKE && selected) {
        if (mark(lists, selected))
            mark_alike(lists, selected);
    } else {
        return false;
    }
    return true;
}
