#include "notify.h"

#include "clients/base/complain.h"
#include "clients/base/record.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <systemd/sd-bus.h>

#define SERVICE "org.freedesktop.Notifications"
#define CALL(notifier, method, ...)                                                                \
    sd_bus_call_method((notifier)->bus, SERVICE, "/org/freedesktop/Notifications", SERVICE,        \
                       method, __VA_ARGS__)
#define CALL_TIMEOUT_US 2000000
#define BODY_COLUMNS 300
#define PROJECT_COLUMNS 40

bool notifier_open(struct notifier *notifier, struct planlatch_error *error) {
    int status = sd_bus_open_user(&notifier->bus);
    if (status < 0)
        return planlatch_fail(
            error, PLANLATCH_ERROR_SYSTEM,
            "--notify needs a desktop's session bus, and there is none here (%s); try --exec",
            strerror(-status));
    sd_bus_set_method_call_timeout(notifier->bus, CALL_TIMEOUT_US);
    if (!notifier->shown)
        notifier->shown = json_object();
    return true;
}

void notifier_deinit(struct notifier *notifier) {
    sd_bus_flush_close_unref(notifier->bus);
    json_decref(notifier->shown);
}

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

/* Gives the notification's number, or 0. */
static uint32_t show(struct notifier *notifier, const char *what, const json_t *record,
                     const char *safe_body) {
    AUTO_FREE char *project = word_project(record);
    AUTO_FREE char *plain_project = without_markup(project, PROJECT_COLUMNS);
    AUTO_FREE char *summary = fields_peek(record, "cwd").length
                                  ? alloc_format("%s in %s", what, plain_project)
                                  : alloc_format("%s", what);
    AUTO_FREE char *body = without_markup(safe_body, BODY_COLUMNS);
    CLEANUP(sd_bus_error_free) sd_bus_error error = SD_BUS_ERROR_NULL;
    CLEANUP(sd_bus_message_unrefp) sd_bus_message *reply = NULL;
    uint32_t number = 0;
    if (CALL(notifier, "Notify", &error, &reply, "susssasa{sv}i", "planlatch", 0U,
             "dialog-question", summary, body, 0, 0, -1) < 0)
        complain("no notification was shown: %s", error.message);
    else
        sd_bus_message_read(reply, "u", &number);
    return number;
}

static void withdraw(struct notifier *notifier, const char *id) {
    uint32_t number = (uint32_t)json_integer_value(json_object_get(notifier->shown, id));
    if (number)
        CALL(notifier, "CloseNotification", NULL, NULL, "u", number);
    json_object_del(notifier->shown, id);
}

static const char *heading_of(const json_t *record) {
    static const char *const headings[KIND_COUNT] = {"Waiting", "Plan to review", "Question",
                                                     "Permission to give"};
    if (record_session_ref(record))
        return record_is_unseen(record) ? "Finished" : "Waiting in its terminal";
    return headings[kind_of(record)];
}

static void show_prompt(struct notifier *notifier, const json_t *record) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, record, NULL))
        return;
    AUTO_FREE char *reason = safe_line(word_outcome_reason(&report));
    AUTO_FREE char *body =
        alloc_format("%s %s%s%s", word_outcome(&report.outcome), word_prompt_fate(&report.outcome),
                     *reason ? " " : "", reason);
    show(notifier, "Prompt ended", record, body);
}

/* Of an item or a session. */
static void follow_record(struct notifier *notifier, const json_t *record, bool is_news) {
    const char *ref = record_session_ref(record);
    /* No item's id has a line break, so none can name a session. */
    AUTO_FREE char *key = ref ? alloc_format("\n%s", ref) : alloc_format("%s", record_id(record));
    bool needs_person = ref ? record_waits_alone(record) || record_is_unseen(record)
                            : record_state(record) == PLANLATCH_STATE_PENDING;
    if (is_news || !needs_person)
        withdraw(notifier, key);
    if (!is_news || !needs_person)
        return;
    AUTO_FREE char *title = safe_line(word_title(record));
    json_object_set_new(notifier->shown, key,
                        json_integer(show(notifier, heading_of(record), record, title)));
}

void notifier_follow(struct notifier *notifier, const json_t *notification, bool is_news) {
    const json_t *record = json_object_get(notification, "params");
    /* Signals that nobody reads would pile up, and a bus that has gone may be back. */
    while (sd_bus_process(notifier->bus, NULL) > 0)
        continue;
    if (sd_bus_is_open(notifier->bus) <= 0) {
        sd_bus_unref(TAKE(notifier->bus));
        if (!notifier_open(notifier, NULL))
            return;
    }
    if (record_session_ref(record) || record_state(record))
        follow_record(notifier, record, is_news);
    else if (fields_is(notification, "method", "prompt.outcome"))
        show_prompt(notifier, record);
    const json_t *deleted = json_object_get(record, "requestIds");
    for (size_t i = 0; i < json_array_size(deleted); i++)
        withdraw(notifier, json_string_value(json_array_get(deleted, i)));
}
