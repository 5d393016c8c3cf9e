#include "lists.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/screen.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define PAGE_RECORDS 200

void lists_init(struct lists *lists, struct context *context) {
    *lists =
        (struct lists){.context = context, .sent_back = json_object(), .seen_marks = json_object()};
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

size_t lists_waiting_count(const struct lists *lists) {
    size_t count = json_object_size(lists->context->feed.pending);
    const char *ref;
    const json_t *session;
    json_object_foreach (lists->context->feed.sessions, ref, session)
        count += record_waits_alone(session);
    return count;
}

void lists_note_shown(struct lists *lists, const json_t *record) {
    if (lists->tab == TAB_SESSIONS && record_is_unseen(record))
        json_object_set_new(lists->seen_marks, record_session_ref(record),
                            record_seen_mark(record));
    /* Marking a blocked prompt as seen covers every older one, and a search may hide some. */
    if (record_prompt_id(record) > lists->newest_shown && !lists->tabs[TAB_PROMPTS].search)
        lists->newest_shown = record_prompt_id(record);
}

/* Rows stay marked as new for as long as their list is on the screen. If a call fails here, its
 * rows are just new again. */
static void leave_tab(struct lists *lists) {
    struct feed *feed = &lists->context->feed;
    const char *ref;
    json_t *mark;
    json_object_foreach (lists->seen_marks, ref, mark)
        json_decref(feed_call_new(feed, "session.markSeen", json_incref(mark), NULL));
    json_object_clear(lists->seen_marks);
    if (lists->newest_shown <= lists->seen_through)
        return;
    lists->seen_through = lists->newest_shown;
    json_decref(feed_call_new(feed, "prompt.markSeen",
                              json_pack("{sI}", "through", (json_int_t)lists->seen_through), NULL));
}

static void take_seen_through(struct lists *lists, const json_t *object) {
    const json_t *id = json_object_get(object, "seenThrough");
    if (id)
        lists->seen_through = json_integer_value(id);
}

void lists_deinit(struct lists *lists) {
    leave_tab(lists);
    for (struct list *list = lists->tabs; list < lists->tabs + TAB_COUNT; list++) {
        json_decref(list->records);
        json_decref(list->next_cursor);
        free(list->search);
    }
    json_decref(lists->sent_back);
    json_decref(lists->seen_marks);
    json_decref(lists->previewed);
    layout_deinit(&lists->preview);
}

static bool same_record(const json_t *a, const json_t *b) {
    if (record_session_ref(a))
        return fields_is(b, "ref", record_session_ref(a));
    return record_prompt_id(a) ? record_prompt_id(a) == record_prompt_id(b)
                               : record_is_same_item(a, b);
}

static void remove_selected(struct list *list) {
    json_array_remove(list->records, list->cursor);
    if (list->cursor && list->cursor == json_array_size(list->records))
        list->cursor--;
}

/* A reload keeps the record under the cursor, so a deleted one has to be taken out here. */
static void remove_if_deleted(struct list *list, const json_t *deleted_ids) {
    const char *selected = record_id(json_array_get(list->records, list->cursor));
    for (size_t i = 0; i < json_array_size(deleted_ids); i++) {
        if (planlatch_text_is(planlatch_text_of_json(json_array_get(deleted_ids, i)), selected)) {
            remove_selected(list);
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
    return json_object_get(lists->sent_back, fields_peek(revision, "previousRequestId").data);
}

static int64_t place_of(const json_t *record, const void *lists) {
    const json_t *place = place_of_sent_back(lists, record);
    return place ? json_integer_value(place) : record_created_at(record);
}

void lists_await_revision(struct lists *lists, const json_t *record) {
    json_object_set_new(lists->sent_back, record_id(record), json_integer(place_of(record, lists)));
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
    records_sort(records, place_of, lists);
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
    if (tab == TAB_PROMPTS)
        fields_put_new(params, "brief", json_true());
    json_auto_t *page =
        read_list_new(lists, tab == TAB_PROMPTS ? "prompt.list" : "item.list", params);
    if (!page)
        return false;
    if (json_object_get(page, "indexing"))
        context_notice(lists->context, TONE_WARNING,
                       "The search index is catching up; the newest items may be missing.");
    take_seen_through(lists, page);
    json_array_extend(records, json_object_get(page, tab == TAB_PROMPTS ? "outcomes" : "items"));
    json_decref(list->next_cursor);
    list->next_cursor = json_incref(json_object_get(page, "nextCursor"));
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
    json_t *records = load(lists, tab);
    if (!records)
        return;
    json_t *selected = json_array_get(list->records, list->cursor);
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
    if (same_record(record, json_array_get(inbox->records, inbox->cursor)))
        remove_selected(inbox);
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
    leave_tab(lists);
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
    if (move_cursor(lists, list, request))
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
}

json_t *lists_subject(const struct lists *lists) {
    return json_pack("{sb}", "whole", lists->preview_is_whole);
}
