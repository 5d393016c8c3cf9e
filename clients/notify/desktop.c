#include "desktop.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/pane.h"
#include "clients/base/daemon/record.h"
#include "clients/base/services/page_address.h"
#include "clients/base/system/program.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <string.h>
#include <systemd/sd-bus.h>

#define SERVICE "org.freedesktop.Notifications"
#define OBJECT "/org/freedesktop/Notifications"
#define CALL_TIMEOUT_US 2000000
#define BODY_COLUMNS 300
#define SUMMARY_COLUMNS 200

/* A body is markup on most desktops, and some read the summary as markup too. Look-alike
 * characters are plain text on all of them, where entities would show on the others. */
static char *without_markup(const char *safe, int columns) {
    AUTO_BUFFER struct buffer clipped = {0};
    text_add_clipped(&clipped, safe, columns);
    struct buffer out = {0};
    for (const char *byte = clipped.data; *byte; byte++)
        buffer_add_string(&out, *byte == '<'   ? "‹"
                                : *byte == '>' ? "›"
                                : *byte == '&' ? "＆"
                                               : (const char[]){*byte, '\0'});
    return buffer_take(&out);
}

static char *summary_of_record(const json_t *record) {
    AUTO_FREE char *heading = news_heading(record);
    AUTO_FREE char *host = word_or_dash(fields_peek(record, "host"));
    AUTO_FREE char *whole =
        record_is_remote(record) ? alloc_format("%s, on %s", heading, host) : TAKE(heading);
    return without_markup(whole, SUMMARY_COLUMNS);
}

static char *body_of(const json_t *record) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, record, NULL)) {
        AUTO_FREE char *words =
            news_is_event(record) ? word_ending(record) : safe_line(word_title(record));
        return without_markup(words, BODY_COLUMNS);
    }
    AUTO_FREE char *reason = safe_line(word_outcome_reason(&report));
    AUTO_FREE char *body =
        alloc_format("%s %s%s%s", word_outcome(&report.outcome), word_prompt_fate(&report.outcome),
                     *reason ? " " : "", reason);
    return without_markup(body, BODY_COLUMNS);
}

static void show(struct desktop *desktop, json_t *notice) {
    const json_t *record = json_object_get(notice, "record");
    AUTO_FREE char *summary = summary_of_record(record);
    AUTO_FREE char *body = body_of(record);
    CLEANUP(sd_bus_error_free) sd_bus_error error = SD_BUS_ERROR_NULL;
    CLEANUP(sd_bus_message_unrefp) sd_bus_message *reply = NULL;
    uint32_t number;
    if (sd_bus_call_method(desktop->bus, SERVICE, OBJECT, SERVICE, "Notify", &error, &reply,
                           "susssasa{sv}i", "planlatch", 0U, "dialog-question", summary, body, 2,
                           "default", "Open", 0, -1) < 0)
        complain("no notification was shown: %s", error.message);
    else if (sd_bus_message_read(reply, "u", &number) > 0)
        json_object_update_new(notice, json_pack("{sI ss}", "number", (json_int_t)number, "server",
                                                 sd_bus_message_get_sender(reply)));
}

static uint32_t number_of(const json_t *notice) {
    return (uint32_t)fields_peek_integer(notice, "number");
}

static void on_left(void *context, const char *key) {
    struct desktop *desktop = context;
    const json_t *notice = json_object_get(desktop->notices, key);
    /* Only the server that showed it may close it: a later one gives its number to another. */
    if (number_of(notice) && desktop->bus)
        sd_bus_call_method(desktop->bus, fields_peek(notice, "server").data, OBJECT, SERVICE,
                           "CloseNotification", NULL, NULL, "u", number_of(notice));
    json_object_del(desktop->notices, key);
}

static void on_arrived(void *context, const char *key, json_t *record) {
    struct desktop *desktop = context;
    json_t *notice = json_pack("{sO}", "record", record);
    /* Nothing ends a prompt outcome, so only the newest is kept for a click. */
    json_object_set_new(desktop->notices, record_prompt_id(record) ? "" : key, notice);
    if (desktop->bus)
        show(desktop, notice);
}

static void show_what_server_lacks(struct desktop *desktop, const char *server) {
    const char *key;
    json_t *notice;
    json_object_foreach (desktop->notices, key, notice)
        if (!fields_is(notice, "server", server) && (*key || !number_of(notice)))
            show(desktop, notice);
}

static int on_server_changed(sd_bus_message *signal, void *context, sd_bus_error *error) {
    (void)error;
    const char *name, *old, *new;
    if (sd_bus_message_read(signal, "sss", &name, &old, &new) > 0 && *new)
        show_what_server_lacks(context, new);
    return 0;
}

/* The portal starts the browser as part of the desktop. A child of a systemd unit may have no
 * display, and would have the unit's limits. A slow portal still opens the link. */
static void open_link(struct desktop *desktop, const char *link) {
    int status = sd_bus_call_method(
        desktop->bus, "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop",
        "org.freedesktop.portal.OpenURI", "OpenURI", NULL, NULL, "ssa{sv}", "", link, 0);
    if (status < 0 && status != -ETIMEDOUT)
        program_run((const char *[]){"setsid", "--fork", "xdg-open", link, NULL}, true);
}

static void open_record(struct desktop *desktop, const json_t *record) {
    AUTO_FREE char *link = page_link(PAGE_ON_THIS_MACHINE, record);
    struct pane pane;
    if (link && !record_session_ref(record))
        open_link(desktop, link);
    else if (pane_of(record, &pane))
        pane_select(pane);
}

static int on_clicked(sd_bus_message *signal, void *context, sd_bus_error *error) {
    (void)error;
    struct desktop *desktop = context;
    uint32_t number = 0;
    sd_bus_message_read(signal, "u", &number);
    const char *key;
    const json_t *notice;
    json_object_foreach (desktop->notices, key, notice)
        if (number_of(notice) == number &&
            fields_is(notice, "server", sd_bus_message_get_sender(signal)))
            open_record(desktop, json_object_get(notice, "record"));
    return 0;
}

static void disconnect(struct desktop *desktop) {
    fd_watch_free(TAKE(desktop->watch));
    sd_bus_flush_close_unref(TAKE(desktop->bus));
}

/* This must also follow each call to the bus, which may have read signals ahead. */
static void take_signals(void *context) {
    struct desktop *desktop = context;
    while (desktop->bus && sd_bus_process(desktop->bus, NULL) > 0)
        continue;
    if (desktop->bus && sd_bus_is_open(desktop->bus) <= 0)
        disconnect(desktop);
}

static bool connect_to_bus(struct desktop *desktop, struct planlatch_error *error) {
    int status = sd_bus_open_user(&desktop->bus);
    if (status < 0)
        return planlatch_fail(
            error, PLANLATCH_ERROR_SYSTEM,
            "--notify needs a desktop's session bus, and there is none here (%s); try --exec",
            strerror(-status));
    sd_bus_set_method_call_timeout(desktop->bus, CALL_TIMEOUT_US);
    sd_bus_add_match(
        desktop->bus, NULL,
        "type=signal,sender=org.freedesktop.DBus,member=NameOwnerChanged,arg0=" SERVICE,
        on_server_changed, desktop);
    sd_bus_match_signal(desktop->bus, NULL, NULL, OBJECT, SERVICE, "ActionInvoked", on_clicked,
                        desktop);
    desktop->watch =
        fd_watch_new(desktop->loop, sd_bus_get_fd(desktop->bus), take_signals, desktop);
    fd_watch_set(desktop->watch, POLLIN);
    return true;
}

bool desktop_open(struct desktop *desktop, uv_loop_t *loop, struct planlatch_error *error) {
    *desktop = (struct desktop){.loop = loop, .notices = json_object()};
    return connect_to_bus(desktop, error);
}

void desktop_close(struct desktop *desktop) {
    json_object_del(desktop->notices, "");
    while (json_object_size(desktop->notices))
        on_left(desktop, json_object_iter_key(json_object_iter(desktop->notices)));
    disconnect(desktop);
    json_decref(TAKE(desktop->notices));
}

void desktop_follow(struct desktop *desktop, const json_t *notification, enum news_weight weight) {
    take_signals(desktop);
    if (!desktop->bus) {
        /* The names of the last bus mean nothing on the next. */
        const char *key;
        json_t *notice;
        json_object_foreach (desktop->notices, key, notice)
            json_object_del(notice, "number");
        if (connect_to_bus(desktop, NULL))
            show_what_server_lacks(desktop, "");
    }
    news_dispatch(&(struct news_listener){on_arrived, on_left, desktop}, notification, weight);
    take_signals(desktop);
}
