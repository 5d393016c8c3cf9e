#include "clients/agents/kit/asking.h"
#include "clients/base/complain.h"
#include "clients/base/file.h"
#include "clients/base/print_json.h"
#include "handlers.h"
#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <string.h>

#define PATIENCE_MS 5000
#define TIMEOUT_MAX_SECONDS 3e9

/* The daemon keeps the deadline. This is for when it is not there to say so. */
#define DEADLINE_SLACK_MS 2000

static bool check_utf8(struct planlatch_text text, const char *name,
                       struct planlatch_error *error) {
    json_auto_t *encoded = planlatch_text_encode(text);
    return !text.data || encoded ||
           planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                          "%s is not UTF-8 text; convert it with iconv", name);
}

static bool read_plan(const struct invocation *invocation, struct file_contents *plan,
                      struct planlatch_error *error) {
    const char *path = invocation->operands[0];
    if (path && strcmp(path, "-") != 0)
        return file_read(path, PLANLATCH_LINE_MAX, plan, error) &&
               check_utf8(file_text(plan), path, error);
    if (!path && isatty(STDIN_FILENO))
        return invocation_option(invocation, "summary") ||
               planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "there is no plan: name a file, pipe one in, or give --summary");
    return file_read_fd(STDIN_FILENO, "standard input", PLANLATCH_LINE_MAX, plan, error) &&
           check_utf8(file_text(plan), "standard input", error);
}

static bool read_option(const struct invocation *invocation, const char *name,
                        struct planlatch_text *text, struct planlatch_error *error) {
    const char *value = invocation_option(invocation, name);
    if (value)
        *text = planlatch_text_of(value);
    return check_utf8(*text, name, error);
}

static int report(const struct planlatch_result *result) {
    json_auto_t *json = planlatch_result_encode(result);
    print_json(json);
    if (result->state != PLANLATCH_STATE_ANSWERED) {
        complain("the plan ended with no answer: %s", planlatch_state_name(result->state));
        return EXIT_ENDED;
    }
    if (!result->response.approved)
        return EXIT_REJECTED;
    return result->response.selected_action == PLANLATCH_ACTION_EXIT_ONLY ? EXIT_EXIT_ONLY
                                                                          : EXIT_SUCCESS;
}

/* One run of the command, while it waits. */
struct waiting {
    struct asking *asking;
    bool can_edit, announced;
    uv_timer_t deadline;
    int status;
};

static void stop_waiting(struct waiting *waiting, int status) {
    waiting->status = status;
    asking_free(waiting->asking);
    uv_close((uv_handle_t *)&waiting->deadline, NULL);
}

static int take_result(const struct waiting *waiting) {
    const struct planlatch_result *result = asking_result(waiting->asking);
    /* A caller that takes no edit would act on its own text, which is not what was approved. */
    if (result->edited_plan.data && !waiting->can_edit) {
        struct planlatch_error error;
        planlatch_fail(&error, PLANLATCH_ERROR_CONFLICT,
                       "%s was approved with an edit, and this request has no --can-edit; a new "
                       "plan needs a new id",
                       asking_id(waiting->asking));
        return complain_of(&error);
    }
    return report(result);
}

static void on_asking_event(void *context, enum asking_event event) {
    struct waiting *waiting = context;
    if (event == ASKING_ENDED) {
        stop_waiting(waiting, take_result(waiting));
    } else if (event == ASKING_FAILED) {
        stop_waiting(waiting, complain_of(asking_error(waiting->asking)));
    } else if (event == ASKING_STORED && !waiting->announced && isatty(STDERR_FILENO)) {
        complain("waiting for an answer to %s", asking_id(waiting->asking));
        waiting->announced = true;
    }
}

static void on_deadline(uv_timer_t *timer) {
    struct waiting *waiting = timer->data;
    complain("the daemon was away when the time ran out");
    struct planlatch_result expired = {.request_id = planlatch_text_of(asking_id(waiting->asking)),
                                       .state = PLANLATCH_STATE_EXPIRED};
    stop_waiting(waiting, report(&expired));
}

static int ask(const char *socket, const struct planlatch_request *request) {
    uv_loop_t *loop = alloc_check(uv_default_loop());
    struct waiting waiting = {.can_edit = request->can_edit};
    json_auto_t *params = planlatch_request_encode(request);
    waiting.asking = asking_start(
        &(struct asking_setup){
            loop, socket, {PATIENCE_MS, ASKING_NO_LIMIT}, on_asking_event, &waiting},
        params);
    uv_timer_init(loop, &waiting.deadline);
    waiting.deadline.data = &waiting;
    if (request->timeout_ms)
        uv_timer_start(&waiting.deadline, on_deadline,
                       (uint64_t)request->timeout_ms + DEADLINE_SLACK_MS, 0);
    uv_run(loop, UV_RUN_DEFAULT);
    return waiting.status;
}

int command_request(const struct invocation *invocation) {
    double seconds = 0;
    if (!invocation_number(invocation, "timeout", 0.001, TIMEOUT_MAX_SECONDS, &seconds))
        return EXIT_USAGE;
    struct planlatch_request request = {
        .agent = planlatch_text_of("script"),
        .can_edit = invocation_option(invocation, "can-edit") != NULL,
        .timeout_ms = (int64_t)(seconds * 1000),
    };
    struct planlatch_error error;
    AUTO_CONTENTS struct file_contents plan = {0};
    if (!read_plan(invocation, &plan, &error) ||
        !read_option(invocation, "id", &request.request_id, &error) ||
        !read_option(invocation, "session", &request.session_id, &error) ||
        !read_option(invocation, "summary", &request.summary, &error) ||
        !read_option(invocation, "agent", &request.agent, &error))
        return complain_of(&error);
    request.plan_content = file_text(&plan);
    if (planlatch_text_is_blank(request.plan_content) && planlatch_text_is_blank(request.summary)) {
        complain("the plan is empty; give it some text, or a --summary");
        return EXIT_USAGE;
    }
    return ask(invocation->socket, &request);
}
