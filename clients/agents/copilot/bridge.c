#include "bridge.h"

#include "clients/agents/kit/polled_asking.h"
#include "clients/agents/kit/tell.h"
#include "clients/base/file.h"
#include "proto/fields.h"
#include "proto/support/deadline.h"

#include <errno.h>
#include <planlatch/framing.h>

#define OUTAGE_CHECK_MS 250

struct bridge {
    const char *socket;
    struct planlatch_framer input;
    struct polled_asking asking;
    bool unconfirmed;  /* an answer was printed, and its effect is not known yet */
    int64_t outage_ms; /* 0 to wait for the daemon without end */
    int64_t give_up_at;
};

static void print(json_t *message) {
    size_t length = 0;
    AUTO_FREE char *line = planlatch_message_dump(message, &length);
    if (line)
        file_write_fd(STDOUT_FILENO, (struct planlatch_text){line, length});
    json_decref(message);
}

static void print_error(const char *message) {
    /* An error may have been cut in the middle of a character. */
    json_t *text = json_string(message);
    print(json_pack("{so}", "error", text ? text : json_string("planlatch failed")));
}

static void confirm(struct bridge *bridge, const char *failure) {
    if (bridge->unconfirmed)
        tell_confirm(bridge->socket, bridge->asking.id, failure);
    bridge->unconfirmed = false;
}

static void withdraw(struct bridge *bridge, const json_t *answer) {
    struct planlatch_response response;
    bool known =
        json_is_object(answer) && planlatch_response_decode_lenient(&response, answer, NULL);
    polled_asking_cancel(&bridge->asking, known ? &response : NULL);
    confirm(bridge, TELL_TOO_LATE);
}

static void bridge_deinit(struct bridge *bridge) {
    withdraw(bridge, NULL);
    polled_asking_deinit(&bridge->asking);
    planlatch_framer_deinit(&bridge->input);
}

static bool on_ask(struct bridge *bridge, const json_t *command, struct planlatch_error *error) {
    withdraw(bridge, NULL);
    bridge->outage_ms = json_integer_value(json_object_get(command, "outageMs"));
    bridge->give_up_at = DEADLINE_NEVER;
    struct planlatch_request request;
    return planlatch_request_decode(&request, json_object_get(command, "ask"), error) &&
           polled_asking_start(&bridge->asking, bridge->socket, &request,
                               polled_asking_agent_patience(request.plan_content), error);
}

static bool on_confirm(struct bridge *bridge, const json_t *command,
                       struct planlatch_error *error) {
    struct planlatch_text effect = fields_peek(command, "confirm");
    const char *reason = fields_peek(command, "reason").data;
    if (planlatch_text_is(effect, "applied"))
        confirm(bridge, NULL);
    else if (planlatch_text_is(effect, "late"))
        confirm(bridge, TELL_TOO_LATE);
    else if (planlatch_text_is(effect, "changed"))
        confirm(bridge, TELL_PLAN_CHANGED);
    else if (planlatch_text_is(effect, "failed") && reason)
        confirm(bridge, reason);
    else
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "unknown confirmation");
    return true;
}

static bool on_report(struct bridge *bridge, const json_t *command, struct planlatch_error *error) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, json_object_get(command, "report"), error))
        return false;
    tell_report(bridge->socket, &report);
    return true;
}

static bool carry_out(struct bridge *bridge, char *line, size_t length,
                      struct planlatch_error *error) {
    json_auto_t *command = planlatch_message_parse(line, length, error);
    if (!command)
        return false;
    if (json_object_get(command, "ask"))
        return on_ask(bridge, command, error);
    if (json_object_get(command, "confirm"))
        return on_confirm(bridge, command, error);
    if (json_object_get(command, "report"))
        return on_report(bridge, command, error);
    if (!json_object_get(command, "cancel"))
        return planlatch_fail(error, PLANLATCH_ERROR_UNKNOWN_METHOD, "unknown command");
    withdraw(bridge, json_object_get(command, "cancel"));
    return true;
}

static bool take_input(struct bridge *bridge, const char *bytes, size_t count,
                       struct planlatch_error *error) {
    if (!planlatch_framer_feed(&bridge->input, bytes, count))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "out of memory");
    for (;;) {
        char *line;
        size_t length;
        enum planlatch_frame frame = planlatch_framer_next(&bridge->input, &line, &length);
        if (frame == PLANLATCH_FRAME_NONE)
            return true;
        if (frame == PLANLATCH_FRAME_TOO_LONG)
            return planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "the plan is too long");
        if (!carry_out(bridge, line, length, error))
            return false;
    }
}

static bool outage_is_too_long(struct bridge *bridge) {
    if (!bridge->outage_ms || !bridge->asking.link)
        return false;
    if (bridge->give_up_at == DEADLINE_NEVER && planlatch_link_pollfd(bridge->asking.link).fd < 0)
        bridge->give_up_at = deadline_in(bridge->outage_ms);
    return deadline_left(bridge->give_up_at) == 0;
}

/* True at the end of input. */
static bool serve(struct bridge *bridge, struct planlatch_error *error) {
    for (;;) {
        struct pollfd input = {STDIN_FILENO, POLLIN, 0};
        int64_t wake = deadline_in(bridge->outage_ms ? OUTAGE_CHECK_MS : -1);
        enum polled_asking_event event =
            polled_asking_wait(&bridge->asking, &input, 1, wake, error);
        if (event == POLLED_FAILED)
            return false;
        if (event == POLLED_STORED)
            bridge->give_up_at = DEADLINE_NEVER;
        if (event == POLLED_ENDED) {
            bridge->unconfirmed = bridge->asking.result.state == PLANLATCH_STATE_ANSWERED;
            print(json_pack("{sO}", "result", bridge->asking.result_json));
        }
        if (outage_is_too_long(bridge))
            return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE,
                                  "the daemon went away and did not come back");
        if (!input.revents)
            continue;

        char bytes[1 << 16];
        ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
        if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN))
            return true;
        if (count > 0 && !take_input(bridge, bytes, (size_t)count, error))
            return false;
    }
}

bool copilot_bridge_run(const char *socket, struct planlatch_error *error) {
    CLEANUP(bridge_deinit)
    struct bridge bridge = {.socket = socket, .input = {.limit = PLANLATCH_LINE_MAX}};
    if (serve(&bridge, error))
        return true;
    print_error(error->message);
    return false;
}
