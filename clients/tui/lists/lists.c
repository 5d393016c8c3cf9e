#include "lists.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/screen.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define PAGE_RECORDS 200
#define GROUP_RANK ((int64_t)1 << 50) /* more than any time */

void lists_init(struct lists *lists, struct context *context) {
    *lists = (struct lists){.context = context, .places = json_object(), .marked = json_object()};
    for (struct list *list = lists->tabs; list < lists->tabs + TAB_COUNT; list++)
        *list = (struct list){.records = json_array(), .stale = true};
}

json_t *lists_selected(const struct lists *lists) {
    const struct list *list = &lists->tabs[lists->tab];
    return json_array_get(list->records, list->cursor);
}

bool lists_prompt_is_new(const struct lists *lists, const json_t *record) {
    return record_prompt_id(record) > lists->seen_through;
}

bool lists_is_waiting(const json_t *record) {
    return record_state(record) == PLANLATCH_STATE_PENDING || record_waits_alone(record);
}

struct inbox_counts lists_count(const struct lists *lists) {
    struct inbox_counts counts = {0};
    const char *key;
    const json_t *record;
    json_object_foreach (lists->context->feed.pending, key, record)
        counts.finished += record_group(record) == GROUP_FINISHED;
    counts.waiting = json_object_size(lists->context->feed.pending) - counts.finished;
    json_object_foreach (lists->context->feed.sessions, key, record)
        counts.waiting += record_waits_alone(record);
    return counts;
}

int lists_scopes(const struct lists *lists) {
    const json_t *record = lists_selected(lists);
    int scopes = IN_LIST | (lists->tab == TAB_INBOX ? IN_INBOX : 0);
    if (lists_marked_count(lists))
        record = json_object_iter_value(json_object_iter(lists->marked));
    if (record_is_turn(record) || json_object_get(record, "turnRequestId"))
        scopes |= ON_TURN;
    else if (record_is_unseen(record) || lists_prompt_is_new(lists, record))
        scopes |= ON_MARK;
    return scopes | (record_waits_alone(record) ? ON_TERMINAL_WAIT : 0);
}

/* For a blocked prompt, that covers every older one. */
static void mark_seen(struct lists *lists, const json_t *record) {
    struct planlatch_error error;
    struct feed *feed = &lists->context->feed;
    json_int_t id = record_prompt_id(record);
    json_auto_t *result =
        id ? feed_call_new(feed, "prompt.markSeen", json_pack("{sI}", "through", id), &error)
           : feed_call_new(feed, "session.markSeen", record_seen_mark(record), &error);
    if (!result)
        context_notice(lists->context, TONE_BAD, error.message);
}

static void take_seen_through(struct lists *lists, const json_t *object) {
    const json_t *id = json_object_get(object, "seenThrough");
    if (id)
        lists->seen_through = json_integer_value(id);
}

void lists_deinit(struct lists *lists) {
    for (struct list *list = lists->tabs; list < lists->tabs + TAB_COUNT; list++) {
        json_decref(list->records);
        json_decref(list->next_cursor);
        free(list->search);
    }
    json_decref(lists->places);
    json_decref(lists->marked);
    json_decref(lists->previewed);
    layout_deinit(&lists->preview);
}

static bool same_record(const json_t *a, const json_t *b) {
    if (record_session_ref(a))
        return fields_is(b, "ref", record_session_ref(a));
    return record_prompt_id(a) ? record_prompt_id(a) == record_prompt_id(b)
                               : record_is_same_item(a, b);
}

static void remove_row(struct list *list, size_t row) {
    json_array_remove(list->records, row);
    if (list->cursor && (row < list->cursor || list->cursor == json_array_size(list->records)))
        list->cursor--;
}

/* A reload keeps the record under the cursor, so a deleted one has to be taken out here. */
static void remove_if_deleted(struct list *list, const json_t *deleted_ids) {
    const char *selected = record_id(json_array_get(list->records, list->cursor));
    for (size_t i = 0; i < json_array_size(deleted_ids); i++) {
        if (planlatch_text_is(planlatch_text_of_json(json_array_get(deleted_ids, i)), selected)) {
            remove_row(list, list->cursor);
            return;
        }
    }
}

static void take_change(struct list *list, json_t *record) {
    list->stale = true;
    if (same_record(record, json_array_get(list->records, list->cursor)))
        json_array_set(list->records, list->cursor, record);
}

void lists_follow(struct lists *lists, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    json_t *params = json_object_get(notification, "params");
    lists_unmark_ended(lists);
    if (planlatch_text_is(method, "prompt.seen")) {
        take_seen_through(lists, params);
    } else if (planlatch_text_is(method, "prompt.outcome")) {
        lists->tabs[TAB_PROMPTS].stale = true;
    } else if (!notification || planlatch_text_is(method, "history.deleted")) {
        json_decref(TAKE(lists->previewed));
        for (struct list *list = lists->tabs; list < lists->tabs + TAB_COUNT; list++) {
            list->stale = true;
            remove_if_deleted(list, json_object_get(params, "requestIds"));
        }
    } else if (record_state(params) || record_session_ref(params)) {
        take_change(&lists->tabs[TAB_INBOX], params);
        take_change(&lists->tabs[record_state(params) ? TAB_HISTORY : TAB_SESSIONS], params);
    }
}

static const json_t *place_of_sent_back(const struct lists *lists, const json_t *revision) {
    return json_object_get(lists->places, fields_peek(revision, "previousRequestId").data);
}

static int64_t place_of(const struct lists *lists, const json_t *record) {
    const json_t *place = record_is_turn(record) ? json_object_get(lists->places, record_id(record))
                                                 : place_of_sent_back(lists, record);
    return place ? json_integer_value(place) : record_created_at(record);
}

static int64_t rank_of(const json_t *record, const void *lists) {
    return record_group(record) * GROUP_RANK + place_of(lists, record);
}

/* The next turn of the session whose last is under the cursor, if that has ended. */
static json_t *turn_after_selected(const struct lists *lists) {
    const struct list *inbox = &lists->tabs[TAB_INBOX];
    const json_t *selected = json_array_get(inbox->records, inbox->cursor);
    return record_is_turn(selected) && !context_is_pending(lists->context, selected)
               ? context_item_of(lists->context, selected, KIND_TURN)
               : NULL;
}

void lists_await_revision(struct lists *lists, const json_t *record) {
    json_object_set_new(lists->places, record_id(record), json_integer(place_of(lists, record)));
}

static json_t *values_of(json_t *object) {
    json_t *values = json_array(), *value;
    const char *name;
    json_object_foreach (object, name, value)
        json_array_append(values, value);
    return values;
}

static json_t *all_that_waits(const struct lists *lists) {
    json_t *records = values_of(lists->context->feed.pending);
    json_auto_t *sessions = values_of(lists->context->feed.sessions);
    records_add_waiting_alone(records, sessions);
    /* An item that was revived comes last in the feed, but has waited longer. */
    records_sort(records, rank_of, lists);
    return records;
}

static json_t *read_list_new(struct lists *lists, const char *method, json_t *params) {
    struct planlatch_error error;
    json_t *result = context_read_new(lists->context, method, params, &error);
    if (!result)
        context_notice(lists->context, TONE_BAD, error.message);
    return result;
}

static json_t *load_sessions(struct lists *lists, const char *search) {
    json_t *sessions = values_of(search ? NULL : lists->context->feed.sessions);
    json_auto_t *found =
        search ? read_list_new(lists, "session.list", json_pack("{ss}", "search", search)) : NULL;
    json_array_extend(sessions, json_object_get(found, "sessions"));
    records_sort_sessions(sessions);
    return sessions;
}

/* Adds the page after `cursor`, or the first. */
static bool fetch_page(struct lists *lists, enum tab tab, json_t *cursor, json_t *records) {
    struct list *list = &lists->tabs[tab];
    json_t *params = json_pack("{si sO* ss* ss*}", "limit", PAGE_RECORDS, "cursor", cursor, "state",
                               tab == TAB_HISTORY ? "all" : NULL, "search", list->search);
    fields_put_new(params, tab == TAB_PROMPTS ? "brief" : "turns", json_true());
    json_auto_t *page =
        read_list_new(lists, tab == TAB_PROMPTS ? "prompt.list" : "item.list", params);
    if (!page)
        return false;
    if (json_object_get(page, "indexing"))
        context_notice(lists->context, TONE_WARNING,
                       "The search index is catching up; the newest items may be missing.");
    take_seen_through(lists, page);
    json_array_extend(records, json_object_get(page, tab == TAB_PROMPTS ? "outcomes" : "items"));
    json_keep(&list->next_cursor, json_object_get(page, "nextCursor"));
    return true;
}

static json_t *load(struct lists *lists, enum tab tab) {
    struct list *list = &lists->tabs[tab];
    if (tab == TAB_SESSIONS)
        return load_sessions(lists, list->search);
    if (tab == TAB_INBOX && !list->search) {
        json_decref(TAKE(list->next_cursor));
        return all_that_waits(lists);
    }
    json_auto_t *records = json_array();
    bool ok = fetch_page(lists, tab, NULL, records);
    while (ok && list->next_cursor && json_array_size(records) < list->cursor + PAGE_RECORDS / 2)
        ok = fetch_page(lists, tab, list->next_cursor, records);
    json_auto_t *sessions = ok && tab == TAB_INBOX ? load_sessions(lists, list->search) : NULL;
    records_add_waiting_alone(records, sessions);
    if (tab == TAB_INBOX && !list->next_cursor)
        records_sort(records, rank_of, lists);
    return ok ? json_incref(records) : NULL;
}

static bool takes_place_of(const struct lists *lists, const json_t *record,
                           const json_t *selected) {
    return same_record(record, selected) ||
           (lists->tab == TAB_INBOX && place_of_sent_back(lists, record) &&
            record_follows(record, selected));
}

static void reload(struct lists *lists, enum tab tab) {
    struct list *list = &lists->tabs[tab];
    list->stale = false;
    json_t *selected = json_array_get(list->records, list->cursor);
    json_t *next_turn = tab == TAB_INBOX ? turn_after_selected(lists) : NULL;
    if (next_turn) {
        json_object_set_new(lists->places, record_id(next_turn),
                            json_integer(place_of(lists, selected)));
        selected = next_turn;
    }
    json_t *records = load(lists, tab);
    if (!records)
        return;
    size_t at = 0, count = json_array_size(records);
    while (selected && at < count && !takes_place_of(lists, json_array_get(records, at), selected))
        at++;
    if (at == count || !selected) {
        at = list->cursor < count ? list->cursor : count;
        if (selected && count && tab == TAB_INBOX)
            json_array_insert(records, at, selected); /* so that no other slides under the cursor */
        else if (at && at == count)
            at--;
    }
    /* The selected row keeps its place on the screen, too. */
    if (list->top)
        list->top = list->top + at > list->cursor ? list->top + at - list->cursor : 0;
    list->cursor = at;
    json_decref(list->records);
    list->records = records;
}

void lists_refresh(struct lists *lists) {
    /* Blocked prompts are loaded on every tab, since the tab bar counts the new ones. */
    for (enum tab tab = 0; tab < TAB_COUNT && lists->context->feed.online; tab++)
        if (lists->tabs[tab].stale && (tab == lists->tab || tab == TAB_PROMPTS))
            reload(lists, tab);
}

void lists_forget(struct lists *lists, const json_t *record) {
    struct list *inbox = &lists->tabs[TAB_INBOX];
    for (size_t row = json_array_size(inbox->records); row--;) {
        const json_t *listed = json_array_get(inbox->records, row);
        if (record ? same_record(record, listed) : lists_is_marked(lists, listed))
            remove_row(inbox, row);
    }
    if (!record)
        json_object_clear(lists->marked);
    inbox->stale = true;
}

void lists_search(struct lists *lists, struct planlatch_text words) {
    struct list *list = &lists->tabs[lists->tab];
    free(list->search);
    list->search = planlatch_text_is_blank(words) ? NULL : alloc_string(words);
    json_array_clear(list->records);
    list->cursor = list->top = 0;
    list->stale = true;
}

static void show_tab(struct lists *lists, int tab) {
    lists->tab = (enum tab)((tab + TAB_COUNT) % TAB_COUNT);
    if (lists->tab != TAB_INBOX)
        lists->tabs[lists->tab].cursor = 0;
}

static bool move_cursor(struct lists *lists, struct list *list, struct request request) {
    const json_t *left = json_array_get(list->records, list->cursor);
    if (!request_move(request, &list->cursor, json_array_size(list->records), lists->page))
        return false;
    bool left_ended = lists->tab == TAB_INBOX && !lists_is_waiting(left);
    bool near_end =
        list->next_cursor && list->cursor + (size_t)lists->page >= json_array_size(list->records);
    list->stale |= left_ended || near_end;
    return true;
}

static void copy_prompt(struct lists *lists) {
    json_auto_t *record = feed_whole_prompt(&lists->context->feed, lists_selected(lists));
    struct planlatch_text prompt = fields_peek(record, "prompt");
    if (!prompt.length) {
        context_notice(lists->context, TONE_WARNING, "The prompt's text is not kept.");
    } else if (fields_is_true(record, "cut")) {
        context_notice(lists->context, TONE_BAD,
                       "Nothing was copied: the daemon did not give the whole text.");
    } else {
        screen_copy(prompt);
        context_notice(lists->context, TONE_PLAIN,
                       "The prompt was sent to the terminal's clipboard.");
    }
}

void lists_request(struct lists *lists, struct request request) {
    struct list *list = &lists->tabs[lists->tab];
    if (move_cursor(lists, list, request) || lists_marks_request(lists, request))
        return;
    if (request.name == REQUEST_TAB)
        show_tab(lists, request.key - '1');
    else if (request.name == REQUEST_NEXT_TAB || request.name == REQUEST_PREVIOUS_TAB)
        show_tab(lists, (int)lists->tab + (request.name == REQUEST_NEXT_TAB ? 1 : -1));
    else if (request.name == REQUEST_SEARCH)
        input_open(&lists->context->input, INPUT_SEARCH,
                   alloc_format("Search for words, an id, or project:NAME"),
                   planlatch_text_of(list->search));
    else if (request.name == REQUEST_CANCEL && list->search)
        lists_search(lists, planlatch_text_of(""));
    else if (request.name == REQUEST_COPY && lists_selected(lists))
        copy_prompt(lists);
    else if (request.name == REQUEST_SEEN)
        mark_seen(lists, lists_selected(lists));
}

json_t *lists_subject(const struct lists *lists) {
    const json_t *record = lists_selected(lists);
    size_t marks = lists_marked_count(lists);
    return json_pack("{sb so* so*}", "whole", lists->preview_is_whole || record_is_turn(record),
                     "marks", marks ? json_integer((json_int_t)marks) : NULL, "waitsAlone",
                     record_waits_alone(record) ? json_true() : NULL);
}
