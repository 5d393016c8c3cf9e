#include "run.h"

#include "clients/agents/kit/daemon/origin.h"
#include "clients/agents/kit/proxy/proxy.h"
#include "clients/base/system/fd_watch.h"
#include "clients/base/system/file.h"
#include "clients/base/system/loop.h"
#include "events.h"
#include "proto/fields.h"
#include "proto/support/linux_process.h"

#include <errno.h>
#include <planlatch/framing.h>

struct input {
    struct extension extension;
    struct fd_watch *watch;
    struct planlatch_framer lines;
    struct planlatch_error *error;
    bool is_refused;
};

static void print_new(json_t *line) {
    file_write_json_new(STDOUT_FILENO, line);
}

static void consider_child(pid_t process, void *agent) {
    struct process_status status;
    if (process_read_status(process, &status) &&
        status.parent == fields_peek_integer(agent, "pid") &&
        process_has_argument(process, fields_peek(agent, "childWith").data))
        origin_set_agent(process, fields_peek(agent, "variable").data);
}

static bool take_line(struct input *input, char *text, size_t length) {
    json_auto_t *line = planlatch_json_parse(text, length, 0, input->error);
    json_t *agent = json_object_get(line, "process");
    if (fields_peek(agent, "childWith").data)
        process_each(consider_child, agent);
    else if (agent)
        origin_set_agent((pid_t)fields_peek_integer(agent, "pid"),
                         fields_peek(agent, "variable").data);
    json_t *offers = json_object_get(line, "offers");
    size_t i;
    const json_t *option;
    json_array_foreach (json_object_get(offers, "headlessWith"), i, option)
        if (process_has_option((pid_t)fields_peek_integer(agent, "pid"), json_string_value(option)))
            json_object_set(offers, "isHeadless", json_true());
    return line && extension_take(&input->extension, line, input->error);
}

static void on_readable(void *context) {
    struct input *input = context;
    char bytes[1 << 16], *line;
    size_t length;
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count < 0 && (errno == EINTR || errno == EAGAIN))
        return;
    bool is_open = count > 0 && planlatch_framer_feed(&input->lines, bytes, (size_t)count);
    while (!input->is_refused && planlatch_framer_next(&input->lines, &line, &length))
        input->is_refused = !take_line(input, line, length);
    if (input->is_refused)
        print_new(json_pack("{ss?}", "error", input->error->message));
    if (is_open && !input->is_refused)
        return;
    extension_end(&input->extension);
    fd_watch_free(input->watch);
}

bool extension_run(const char *socket, struct planlatch_error *error) {
    uv_loop_t loop;
    if (!proxy_check_absent(error) || !loop_open(&loop, error))
        return false;
    struct input input = {.extension = {.loop = &loop, .socket = socket, .send_new = print_new},
                          .error = error};
    input.watch = fd_watch_new(&loop, STDIN_FILENO, on_readable, &input);
    fd_watch_set(input.watch, POLLIN);
    uv_run(&loop, UV_RUN_DEFAULT);
    loop_close(&loop);
    planlatch_framer_deinit(&input.lines);
    return !input.is_refused;
}
