/* The linker takes the feed's, the pane's and start.h's functions from here, not from the
 * libraries. */
#include "desk.h"

#include "clients/agents/start/start.h"
#include "clients/base/daemon/pane.h"
#include "clients/base/daemon/record.h"
#include "clients/tui/screen.h"
#include "proto/fields.h"
#include "proto/items/work.h"

#include <curses.h>

#define ROWS 24
#define ROW_BYTES 400

struct desk desk;

bool pane_of(const json_t *record, struct pane *pane) {
    *pane = (struct pane){0};
    return record != NULL;
}

bool pane_is_in_our_server(struct pane pane) {
    (void)pane;
    return true;
}

bool pane_select(struct pane pane) {
    desk.jumps++;
    return pane_is_in_our_server(pane);
}

bool pane_attach(struct pane pane) {
    return pane_select(pane);
}

json_t *feed_whole_prompt(struct feed *feed, const json_t *record) {
    (void)feed;
    return json_incref((json_t *)record);
}

/* Notes a call, and takes over its params. False if it is to fail. */
static bool take_call(const char *method, json_t *params, struct planlatch_error *error) {
    json_array_append_new(desk.calls, json_pack("{ss so}", "method", method, "params", params));
    if (desk.failing &&
        (strcmp(desk.failing, method) == 0 || strcmp(desk.failing, record_id(params)) == 0))
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "no reply in time");
    if (*record_id(params) && !json_object_get(desk.items, record_id(params)))
        return planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "no such item");
    if (!strstr("item.answer session.stop start resume", method))
        return true;
    if (desk.on_act)
        desk.on_act(method, params);
    return !desk.refusal ||
           planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "%s", desk.refusal);
}

json_t *start_choices(const json_t *records) {
    (void)records;
    return json_incref(parsed("{'agents':[{'name':'one','title':'First'},{'name':'two','title':"
                              "'Second'}],'projects':[{'cwd':'/shop'},{'cwd':'/blog'}]}"));
}

json_t *start_agent(const struct start_request *request, struct planlatch_error *error) {
    json_t *params = json_pack("{ss ss ss ss*}", "agent", request->agent, "cwd", request->folder,
                               "prompt", request->prompt, "worktree", request->worktree);
    return take_call("start", params, error) ? json_incref(params) : NULL;
}

bool start_can_resume(const json_t *record) {
    return json_object_get(record, "goneAt");
}

json_t *start_resume(const char *socket, const json_t *record, const char *prompt,
                     struct planlatch_error *error) {
    (void)socket;
    json_t *params = json_pack("{ss ss*}", "requestId", record_id(record), "prompt", prompt);
    return take_call("resume", params, error) ? json_incref(params) : NULL;
}

static json_t *set_state(const char *id, const char *state) {
    json_t *record = json_copy(json_object_get(desk.items, id));
    json_object_set_new(record, "state", json_string(state));
    json_object_set_new(desk.items, id, record);
    json_t *pending = desk.app.context.feed.pending;
    if (record_state(record) == PLANLATCH_STATE_PENDING)
        json_object_set_new(pending, id, record_without_texts(record));
    else
        json_object_del(pending, id);
    return record;
}

static json_t *whole_reply(const json_t *answer) {
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, planlatch_text_of_json(json_object_get(answer, "reply")));
    size_t i;
    const json_t *comment;
    json_array_foreach (json_object_get(answer, "comments"), i, comment)
        buffer_add_format(&text, "\n%sSaid: %s", fields_peek(comment, "quote").data,
                          fields_peek(comment, "text").data);
    return planlatch_text_encode(buffer_text(&text));
}

static json_t *reply_to(const char *method, json_t *params) {
    const char *id = record_id(params);
    json_t *saved = json_object_get(desk.drafts, id);
    if (strcmp(method, "item.get") == 0)
        return json_deep_copy(json_object_get(desk.items, id));
    if (strcmp(method, "work.get") == 0)
        return json_deep_copy(json_object_get(desk.works, id));
    if (strcmp(method, "dryRun") == 0)
        return json_pack("{sb s{so}}", "success", true, "answer", "reply",
                         whole_reply(json_object_get(params, "answer")));
    if (strcmp(method, "item.answer") == 0) {
        if (!json_object_get(desk.app.context.feed.pending, id))
            return json_pack("{sb}", "success", false);
        json_t *record = set_state(id, "answered");
        if (record_is_turn(record))
            json_object_set(record, "answer", json_object_get(params, "answer"));
        return json_pack("{sb sO}", "success", true, "item", record);
    }
    if (strcmp(method, "draft.save") == 0) {
        saved = json_pack("{sI sO}", "version", (json_int_t)json_array_size(desk.calls), "draft",
                          json_object_get(params, "draft"));
        json_object_set_new(desk.drafts, id, saved);
    }
    if (strncmp(method, "draft.", strlen("draft.")) == 0)
        return saved ? json_deep_copy(saved) : json_pack("{si s{}}", "version", 0, "draft");
    ck_assert_msg(strncmp(method, "plan.", strlen("plan.")) != 0, "it called %s", method);
    return json_object();
}

json_t *feed_call_new(struct feed *feed, const char *method, json_t *params,
                      struct planlatch_error *error) {
    (void)feed;
    method = fields_is_true(params, "dryRun") ? "dryRun" : method;
    return take_call(method, params, error) ? reply_to(method, params) : NULL;
}

json_t *calls_of(const char *method) {
    json_t *found = keep_json(json_array()), *call;
    size_t i;
    json_array_foreach (desk.calls, i, call)
        if (fields_is(call, "method", method))
            json_array_append(found, json_object_get(call, "params"));
    return found;
}

static void notify(const char *method, json_t *record) {
    json_auto_t *notification = json_pack("{ss sO}", "method", method, "params", record);
    app_follow(&desk.app, notification);
}

void change_state(const char *id, const char *state) {
    json_auto_t *record = json_incref(set_state(id, state));
    bool is_pending = record_state(record) == PLANLATCH_STATE_PENDING;
    if (!is_pending && record_is_turn(record) && !json_object_get(desk.drafts, id))
        json_object_del(desk.items, id);
    notify(is_pending ? "item.asked" : "item.completed", record);
}

void arrive(enum kind kind, const char *id, const char *more) {
    static const char *const own[KIND_COUNT] = {
        [KIND_PLAN] = "'revision':1,'planContent':'body-%s.'",
        [KIND_QUESTION] = "'ask':{'questions':[{'text':'body-%s.','freeText':true,'options':["
                          "{'label':'One'},{'label':'Two'},{'label':'Three'}]}]}",
        [KIND_PERMISSION] = "'ask':{'tool':'Bash','detail':'body-%s.','format':'command',"
                            "'options':[{'id':'always','label':'Always'}]}",
        [KIND_TURN] = "'ask':{'outcome':'finished','message':'body-%s.','canReply':true}",
    };
    const char *place = strstr(own[kind], "%s");
    json_t *record = parsed("{'kind':'%s','requestId':'%s','digest':'of %s','summary':'item-%s.',"
                            "'via':'control','createdAt':'2026-01-01T00:00:00.000Z',%.*s%s%s}",
                            kind_name(kind), id, id, id, (int)(place - own[kind]), own[kind], id,
                            place + strlen("%s"));
    json_object_update(record, parsed("{%s}", more));
    json_object_set(desk.items, id, record);
    change_state(id, "pending");
}

void attach(const char *id, const json_t *work) {
    json_t *whole = json_deep_copy(work), *record = json_copy(json_object_get(desk.items, id));
    json_object_set_new(whole, "digest", json_sprintf("%zu", ++desk.attachments));
    json_object_set_new(desk.works, id, whole);
    json_object_set(record, "files", work_files(whole, false));
    json_object_set_new(record, "work",
                        json_pack("{sO}", "digest", json_object_get(whole, "digest")));
    json_object_set_new(desk.items, id, record);
    notify("item.updated", set_state(id, "pending"));
}

void report_session(const char *ref, const char *members) {
    json_t *session = parsed("{'ref':'%s','id':'%s','sessionId':'%s','via':'control',%s}", ref, ref,
                             ref, members);
    json_object_set(desk.app.context.feed.sessions, ref, session);
    notify("session.updated", session);
}

static int64_t update(void) {
    int64_t deadline = app_update(&desk.app);
    if (desk.on_frame)
        desk.on_frame();
    return deadline;
}

void pass(int milliseconds) {
    int64_t end = desk.now + milliseconds;
    for (int64_t deadline = update(); desk.now < end; deadline = update())
        desk.now = deadline > desk.now && deadline < end ? deadline : end;
}

void type(const char *keys, int gap) {
    for (const char *key = keys; *key; key++) {
        app_press(&desk.app, *key, false);
        if (gap)
            pass(gap);
    }
}

void press(const char *keys) {
    pass(GUARD_MOMENT_MS);
    type(keys, GUARD_MOMENT_MS);
}

const char *frame(void) {
    static char text[ROWS * (ROW_BYTES + 1) + 1];
    char *end = text;
    for (int row = 0; row < ROWS; row++) {
        mvinnstr(row, 0, end, ROW_BYTES);
        for (end += strlen(end); end > text && end[-1] == ' ';)
            end--;
        *end++ = '\n';
    }
    *end = '\0';
    return text;
}

static int64_t now(void) {
    return desk.now;
}

void desk_set_up(void) {
    desk = (struct desk){.items = json_object(),
                         .drafts = json_object(),
                         .works = json_object(),
                         .calls = json_array()};
    desk.app.context.feed =
        (struct feed){.online = true, .pending = json_object(), .sessions = json_object()};
    setenv("TERM", "vt100", true);
    setenv("LINES", FORMATTED("%d", ROWS), true);
    setenv("COLUMNS", "80", true);
    ck_assert(freopen("/dev/null", "r", stdin) && freopen("/dev/null", "w", stdout));
    ck_assert(screen_open());
    app_init(&desk.app, now);
}

void desk_tear_down(void) {
    screen_close();
    app_deinit(&desk.app);
    json_decref(desk.app.context.feed.pending);
    json_decref(desk.app.context.feed.sessions);
    json_decref(desk.items);
    json_decref(desk.drafts);
    json_decref(desk.works);
    json_decref(desk.calls);
}
