#include "app.h"

#include "open_plan.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "seen.h"

#include <string.h>

#define PAGE_RECORDS 200

void lists_init(struct lists *lists) {
    for (struct list *list = lists->tabs; list < lists->tabs + TAB_COUNT; list++)
        *list = (struct list){.records = json_array(), .stale = true};
    lists->prompts_seen_at = seen_load();
}

static int64_t created_at(const json_t *record) {
    int64_t time = 0;
    planlatch_time_parse(fields_peek(record, "createdAt").data, &time);
    return time;
}

bool lists_prompt_is_new(const struct lists *lists, const json_t *record) {
    return created_at(record) > lists->prompts_seen_at;
}

/* The marks stay for as long as the prompts are on the screen. */
static void leave_tab(struct lists *lists) {
    const json_t *newest = json_array_get(lists->tabs[TAB_PROMPTS].records, 0);
    if (lists->tab == TAB_PROMPTS && lists_prompt_is_new(lists, newest))
        seen_save(lists->prompts_seen_at = created_at(newest));
}

void lists_deinit(struct lists *lists) {
    leave_tab(lists);
    for (struct list *list = lists->tabs; list < lists->tabs + TAB_COUNT; list++) {
        json_decref(list->records);
        json_decref(list->next_cursor);
        free(list->search);
    }
    json_decref(lists->previewed);
    layout_deinit(&lists->preview);
}

static bool same_record(const json_t *a, const json_t *b) {
    const char *key = json_object_get(a, "requestId") ? "requestId" : "id";
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

void lists_follow(struct app *app, const json_t *notification) {
    struct planlatch_text method = fields_peek(notification, "method");
    if (planlatch_text_is(method, "draft.saved"))
        return;
    bool is_prompt = planlatch_text_is(method, "prompt.outcome");
    json_t *record = json_object_get(notification, "params");
    for (int tab = 0; tab < TAB_COUNT; tab++) {
        struct list *list = &app->lists.tabs[tab];
        list->stale |= !notification || is_prompt == (tab == TAB_PROMPTS);
        if (record && same_record(record, json_array_get(list->records, list->cursor)))
            json_array_set(list->records, list->cursor, record);
    }
}

/* A plan that was revived comes last in the feed, but has waited longer. */
static json_t *pending_by_age(const struct feed *feed) {
    json_t *records = json_array(), *record;
    const char *id;
    json_object_foreach (feed->pending, id, record) {
        size_t at = json_array_size(records);
        while (at && strcmp(fields_peek(json_array_get(records, at - 1), "createdAt").data,
                            fields_peek(record, "createdAt").data) > 0)
            at--;
        json_array_insert(records, at, record);
    }
    return records;
}

/* Adds the page after `cursor`, or the first. */
static bool fetch_page(struct app *app, enum tab tab, json_t *cursor, json_t *records) {
    struct list *list = &app->lists.tabs[tab];
    json_t *params = json_pack("{si sO* ss* ss*}", "limit", PAGE_RECORDS, "cursor", cursor,
                               "search", list->search, "state", tab == TAB_HISTORY ? "all" : NULL);
    struct planlatch_error error;
    json_auto_t *page =
        feed_call(&app->feed, tab == TAB_PROMPTS ? "prompt.list" : "plan.list", params, &error);
    if (!page) {
        app_notice(app, TONE_BAD, error.message);
        return false;
    }
    if (json_object_get(page, "indexing"))
        app_notice(app, TONE_WARNING,
                   "The search index is catching up; the newest plans may be missing.");
    json_array_extend(records, json_object_get(page, tab == TAB_PROMPTS ? "outcomes" : "plans"));
    json_decref(list->next_cursor);
    list->next_cursor = json_incref(json_object_get(page, "nextCursor"));
    return true;
}

static json_t *load(struct app *app, enum tab tab) {
    struct list *list = &app->lists.tabs[tab];
    if (tab == TAB_INBOX && !list->search) {
        json_decref(TAKE(list->next_cursor));
        return pending_by_age(&app->feed);
    }
    json_auto_t *records = json_array();
    bool ok = fetch_page(app, tab, NULL, records);
    while (ok && list->next_cursor && json_array_size(records) < list->cursor + PAGE_RECORDS / 2)
        ok = fetch_page(app, tab, list->next_cursor, records);
    return ok ? json_incref(records) : NULL;
}

static void reload(struct app *app, enum tab tab) {
    struct list *list = &app->lists.tabs[tab];
    list->stale = false;
    json_t *records = load(app, tab);
    if (!records)
        return;
    json_t *selected = json_array_get(list->records, list->cursor);
    size_t at = 0, count = json_array_size(records);
    while (selected && at < count && !same_record(json_array_get(records, at), selected))
        at++;
    if (at == count || !selected) {
        at = list->cursor < count ? list->cursor : count;
        if (selected && count && tab == TAB_INBOX)
            json_array_insert(records, at,
                              selected); /* so that no other plan slides under the cursor */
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

void lists_refresh(struct app *app) {
    /* Prompts always, for the count of new ones. */
    for (enum tab tab = 0; tab < TAB_COUNT && app->feed.online; tab++)
        if (app->lists.tabs[tab].stale && (tab == app->lists.tab || tab == TAB_PROMPTS))
            reload(app, tab);
}

void lists_forget(struct lists *lists, const json_t *record) {
    struct list *inbox = &lists->tabs[TAB_INBOX];
    if (same_record(record, json_array_get(inbox->records, inbox->cursor)))
        json_array_remove(inbox->records, inbox->cursor);
    if (inbox->cursor && inbox->cursor == json_array_size(inbox->records))
        inbox->cursor--;
    inbox->stale = true;
}

void lists_search(struct app *app, struct planlatch_text words) {
    struct list *list = &app->lists.tabs[app->lists.tab];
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

static bool move_cursor(struct app *app, struct list *list, int key) {
    const json_t *left = json_array_get(list->records, list->cursor);
    if (!screen_move_cursor(key, &list->cursor, json_array_size(list->records), app->lists.page))
        return false;
    bool left_ended =
        app->lists.tab == TAB_INBOX && !planlatch_text_is(fields_peek(left, "state"), "pending");
    bool near_end = list->next_cursor &&
                    list->cursor + (size_t)app->lists.page >= json_array_size(list->records);
    list->stale |= left_ended || near_end;
    return true;
}

void lists_press(struct app *app, int key) {
    struct lists *lists = &app->lists;
    struct list *list = &lists->tabs[lists->tab];
    struct planlatch_plan plan;
    bool on_plan = planlatch_plan_decode(&plan, json_array_get(list->records, list->cursor), NULL);
    if (move_cursor(app, list, key))
        return;
    if (key >= '1' && key < '1' + TAB_COUNT)
        show_tab(lists, key - '1');
    else if (key == '\t' || key == PRESS_BACK_TAB)
        show_tab(lists, (int)lists->tab + (key == '\t' ? 1 : -1));
    else if (key == '/' && lists->tab != TAB_PROMPTS)
        input_open(&app->input, INPUT_LIST_SEARCH, alloc_format("Search titles and text"),
                   planlatch_text_of(list->search));
    else if (key == PRESS_ESCAPE && list->search)
        lists_search(app, planlatch_text_of(""));
    else if (key == 'q')
        app->quitting = true;
    else if (on_plan && (key == PRESS_ENTER || key == 'l' || key == PRESS_RIGHT))
        open_plan_open(app, plan.request.request_id.data);
    else if (on_plan && key == 't')
        app_jump(app, &plan);
    else if (on_plan && (key == 'a' || key == 'r'))
        app_notice(app, TONE_PLAIN, "Open the plan first, with Enter.");
}
