#include "bridge.h"

#include "bridge_command.h"
#include "clients/agents/kit/daemon/origin.h"
#include "clients/agents/kit/daemon/reporter.h"
#include "clients/agents/kit/daemon/reports.h"
#include "clients/agents/kit/daemon/review_driver.h"
#include "clients/agents/kit/proxy/proxy.h"
#include "clients/base/system/file.h"
#include "clients/base/system/loop.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"

#include <errno.h>
#include <planlatch/framing.h>

#define UNCONFIRMED "the agent ended before the answer was seen to take effect"

enum input_state {
    INPUT_OPEN,
    INPUT_ENDED,
    INPUT_REFUSED, /* see `error` */
};

struct bridge {
    const char *socket;
    uv_loop_t loop;
    struct planlatch_framer lines;
    enum input_state input;
    struct planlatch_error *error;

    struct review_driver *review; /* NULL unless one is under way */
    bool reads_text;
    bool result_printed; /* for the item that was last asked */

    struct reporter *reporter;
    bool knows_agent;
};

static void print_error(const char *message) {
    /* An error may have been cut in the middle of a character. */
    json_t *text = json_string(message);
    file_write_json_new(STDOUT_FILENO,
                        json_pack("{so}", "error", text ? text : json_string("planlatch failed")));
}

static void feed(struct bridge *bridge, struct review_event event) {
    if (bridge->review)
        review_driver_feed(bridge->review, event);
}

static void read_text(void *context, const struct planlatch_result *result) {
    struct bridge *bridge = context;
    bool edit_will_replace_text = result->edited_plan.data && !bridge->result_printed;
    if (bridge->reads_text && !edit_will_replace_text)
        file_write_json_new(STDOUT_FILENO, json_pack("{sb}", "read", true));
    else
        feed(bridge, (struct review_event){.kind = REVIEW_TEXT_IS_OURS});
}

static void apply(void *context, const struct planlatch_result *result,
                  struct planlatch_text approved) {
    (void)result;
    struct bridge *bridge = context;
    json_t *message = json_pack("{sO}", "result", review_driver_result(bridge->review));
    fields_put_text(message, "approvedText", approved);
    file_write_json_new(STDOUT_FILENO, message);
    bridge->result_printed = true;
}

static void asked_again(void *context, struct planlatch_text text) {
    (void)text;
    struct bridge *bridge = context;
    bridge->result_printed = false;
}

static void finish(void *context, const char *failure) {
    struct bridge *bridge = context;
    if (failure && (bridge->reads_text || !bridge->result_printed))
        print_error(failure);
    review_driver_free(TAKE(bridge->review));
}

static bool ask(struct bridge *bridge, const struct bridge_command *command) {
    static const struct review_adapter adapter = {
        .read_text = read_text, .apply = apply, .asked_again = asked_again, .finish = finish};
    if (bridge->review)
        return planlatch_fail(bridge->error, PLANLATCH_ERROR_CONFLICT,
                              "a review is under way already");
    bridge->reads_text = command->reads_text;
    bridge->result_printed = false;
    struct review_setup setup = {&bridge->loop, bridge->socket, command->limits, &adapter, bridge};
    bridge->review = review_driver_start(&setup, command->params);
    return true;
}

static void consider_child(pid_t process, void *agent) {
    struct process_status status;
    if (process_read_status(process, &status) &&
        status.parent == json_integer_value(json_object_get(agent, "pid")) &&
        process_has_argument(process, fields_peek(agent, "childWith").data))
        origin_set_agent(process, fields_peek(agent, "variable").data);
}

static void take_agent(struct bridge *bridge, json_t *agent) {
    if (!agent || bridge->knows_agent)
        return;
    bridge->knows_agent = true;
    if (fields_peek(agent, "childWith").data)
        process_each(consider_child, agent);
    else
        origin_set_agent((pid_t)json_integer_value(json_object_get(agent, "pid")),
                         fields_peek(agent, "variable").data);
}

static bool carry_out(struct bridge *bridge, char *line, size_t length) {
    json_auto_t *json = planlatch_message_parse(line, length, bridge->error);
    if (!json)
        return false;
    struct bridge_command command;
    if (!bridge_command_decode(&command, json, bridge->error))
        return false;
    take_agent(bridge, json_object_get(json, "agent"));
    if (command.kind == BRIDGE_ASK)
        return ask(bridge, &command);
    if (command.kind == BRIDGE_REPORT)
        tell_report(bridge->socket, command.params);
    else if (command.kind == BRIDGE_SESSION)
        reporter_tell(bridge->reporter, command.params);
    else if (command.kind == BRIDGE_PING)
        file_write_json_new(STDOUT_FILENO, json_pack("{sb}", "pong", true));
    else
        feed(bridge, command.event);
    return true;
}

static bool take_bytes(struct bridge *bridge, const char *bytes, size_t count) {
    if (!planlatch_framer_feed(&bridge->lines, bytes, count))
        return planlatch_fail(bridge->error, PLANLATCH_ERROR_SYSTEM, "out of memory");
    for (;;) {
        char *line;
        size_t length;
        enum planlatch_frame frame = planlatch_framer_next(&bridge->lines, &line, &length);
        if (frame == PLANLATCH_FRAME_NONE)
            return true;
        if (frame == PLANLATCH_FRAME_TOO_LONG)
            return planlatch_fail(bridge->error, PLANLATCH_ERROR_LIMIT, "the text is too long");
        if (!carry_out(bridge, line, length))
            return false;
    }
}

static void read_input(struct bridge *bridge) {
    char bytes[1 << 16];
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count < 0 && (errno == EINTR || errno == EAGAIN))
        return;
    if (count <= 0)
        bridge->input = INPUT_ENDED;
    else if (!take_bytes(bridge, bytes, (size_t)count))
        bridge->input = INPUT_REFUSED;
}

static void end_all(struct bridge *bridge) {
    reporter_free(TAKE(bridge->reporter));
    const char *reason = bridge->input == INPUT_REFUSED ? bridge->error->message : UNCONFIRMED;
    if (bridge->review)
        feed(bridge, (struct review_event){.kind = REVIEW_FAILED, .reason = reason});
    else if (bridge->input == INPUT_REFUSED)
        print_error(reason);
}

static void on_readable(uv_poll_t *input, int status, int events) {
    (void)events;
    struct bridge *bridge = input->data;
    if (status < 0)
        bridge->input = INPUT_ENDED;
    else
        read_input(bridge);
    if (bridge->input == INPUT_OPEN)
        return;
    end_all(bridge);
    uv_close((uv_handle_t *)input, NULL);
}

bool bridge_run(const char *socket, struct planlatch_error *error) {
    struct bridge bridge = {
        .socket = socket, .lines = {.limit = PLANLATCH_LINE_MAX}, .error = error};
    if (!proxy_check_absent(error) || !loop_open(&bridge.loop, error))
        return false;
    bridge.reporter = reporter_new(&bridge.loop, socket);
    uv_poll_t input = {.data = &bridge};
    if (uv_poll_init(&bridge.loop, &input, STDIN_FILENO) == 0) {
        uv_poll_start(&input, UV_READABLE, on_readable);
    } else { /* a file, which cannot be polled and never blocks */
        while (bridge.input == INPUT_OPEN)
            read_input(&bridge);
        end_all(&bridge);
    }
    uv_run(&bridge.loop, UV_RUN_DEFAULT);
    loop_close(&bridge.loop);
    planlatch_framer_deinit(&bridge.lines);
    return bridge.input == INPUT_ENDED;
}
