#include "jump.h"

#include "clients/base/daemon/pane.h"
#include "clients/base/daemon/record.h"
#include "clients/base/system/program.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "screen.h"

static bool go_to_pane(struct context *context, const json_t *record) {
    struct pane pane;
    if (!pane_of(record, &pane)) {
        context_notice(context, TONE_WARNING, "This agent is not in a tmux pane on this machine.");
        return false;
    }
    bool ok;
    if (pane_is_in_our_server(pane)) {
        ok = pane_select(pane);
    } else {
        screen_suspend();
        ok = pane_attach(pane);
        screen_resume();
    }
    if (!ok)
        context_notice(context, TONE_BAD,
                       "tmux could not go to the agent's pane. It may have been closed.");
    return ok;
}

static void open_shell(struct context *context, const json_t *record) {
    const char *folder = fields_peek(record, "cwd").data, *shell = getenv("SHELL");
    if (!record_is_local(record) || !folder || folder[0] != '/' || access(folder, X_OK) < 0) {
        context_notice(context, TONE_WARNING, "This agent's folder is not on this machine.");
        return;
    }
    screen_suspend();
    AUTO_FREE char *safe = safe_line(planlatch_text_of(folder));
    printf("A shell in %s. Leave it to go back to the inbox.\n", safe);
    fflush(stdout);
    program_run((const char *[]){"env", "-C", folder, shell && *shell ? shell : "sh", NULL}, false);
    screen_resume();
}

static void hand_back(struct context *context, const json_t *record) {
    struct planlatch_error error;
    json_auto_t *result =
        feed_call_new(&context->feed, "item.cancel", record_hand_back(record), &error);
    if (fields_is_true(result, "success"))
        context_notice(context, TONE_PLAIN, "Its agent now asks in its own terminal.");
    else
        context_notice(context, TONE_BAD, result ? "It has ended already." : error.message);
}

bool jump_request(struct context *context, const json_t *record, struct request request) {
    if (record && request.name == REQUEST_PANE)
        return go_to_pane(context, record);
    if (record && request.name == REQUEST_SHELL)
        open_shell(context, record);
    else if (request.name == REQUEST_HAND_BACK && fields_is_true(record, "canHandBack"))
        hand_back(context, record);
    return false;
}
