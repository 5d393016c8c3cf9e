/* A session in the panel, while it has no item to show. Its turn can be stopped from here. */
#include "panel.h"

#include "clients/base/daemon/record.h"
#include "clients/tui/heading.h"
#include "proto/fields.h"

static void fill(struct panel *panel) {
    layout_add_session(&panel->layout, panel->record);
}

static void add_title(const struct panel *panel, struct styled *title) {
    (void)panel;
    styled_add(title, TONE_STRONG, "Session");
}

static void add_banners(const struct panel *panel, struct layout *banners) {
    if (panel_newer(panel))
        heading_add_banner(banners, TONE_WARNING, "It is waiting for you: o opens that.");
}

/* A stop that was begun is for the turn that was shown then, and for no later one. */
static void follow_feed(struct panel *panel) {
    json_t *session = context_session_of(panel->context, panel->record);
    if (session == panel->record || (!session && session_state_of(panel->record) == SESSION_ENDED))
        return;
    json_auto_t *shown = record_session_target(panel->record);
    json_auto_t *now = record_session_target(session);
    if (panel->intent && (!record_can_stop(session) || !json_equal(shown, now))) {
        panel_cancel_answer(panel);
        panel_warn(panel, "That turn has ended, so nothing was stopped.");
    }
    json_auto_t *latest = session ? json_incref(session) : json_copy(panel->record);
    if (!session) {
        fields_put_new(latest, "state", json_string(session_state_name(SESSION_ENDED)));
        json_object_del(latest, "activity");
        json_object_del(latest, "canStop");
    }
    json_keep(&panel->record, latest);
    panel_changed(panel);
}

static void fill_foot(const struct panel *panel, struct foot *foot) {
    if (!panel->intent)
        return;
    styled_add(&foot->title, TONE_BAD | LOOK_BOLD, "Stop this turn");
    layout_add_line(&foot->rows, TONE_PLAIN, "The agent stays open, and waits for a new prompt.");
}

static bool take_request(struct panel *panel, struct request request) {
    if (request.name == REQUEST_STOP && record_can_stop(panel->record))
        panel_begin(panel, INTENT_REFUSE);
    return request.name == REQUEST_SEND_NOTHING;
}

static enum panel_next stop(struct panel *panel) {
    struct planlatch_error error;
    panel_cancel_answer(panel);
    json_auto_t *result = feed_call_new(&panel->context->feed, "session.stop",
                                        record_session_target(panel->record), &error);
    context_notice(panel->context, result ? TONE_PLAIN : TONE_BAD,
                   result ? "The agent has been told to stop." : error.message);
    return PANEL_STAY;
}

#define LAST_HINTS "q back|t tmux pane|! shell|? help"

static const char *key_hints(const struct panel *panel) {
    if (panel->intent)
        return "Enter stop|Esc cancel";
    if (panel_newer(panel))
        return "o open|" LAST_HINTS;
    return record_can_stop(panel->record) ? "s stop|" LAST_HINTS : LAST_HINTS;
}

static const struct panel_kind panel_of_session = {
    .size = sizeof(struct panel),
    .about = ABOUT_SESSION,
    .scope = IN_SESSION,
    .answer_scope = IN_SESSION,
    .fill = fill,
    .add_title = add_title,
    .key_hints = key_hints,
    .poll = follow_feed,
    .request = take_request,
    .add_banners = add_banners,
    .fill_foot = fill_foot,
    .send = stop,
};

struct panel *panel_new_of_session(struct context *context, json_t *session) {
    struct panel *panel = panel_new_of_kind(context, &panel_of_session, "a session");
    panel->record = json_incref(session);
    panel->follows_session = true;
    return panel;
}
