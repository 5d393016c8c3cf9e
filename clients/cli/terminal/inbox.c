/* The commands that take the person somewhere: to the inbox, or to an agent's pane. */
#include "clients/base/daemon/pane.h"
#include "clients/base/daemon/record.h"
#include "clients/tui/run.h"
#include "handlers.h"
#include "query.h"
#include "stray_hook.h"

#include <unistd.h>

int command_inbox(const struct invocation *invocation) {
    if (!invocation->operand_count && stray_hook_takes_input())
        return EXIT_SUCCESS;
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return invocation->operand_count ? command_show(invocation) : command_list(invocation);
    bool popup = invocation_option(invocation, "popup");
    if (!invocation->operand_count)
        return tui_run(invocation->socket, NULL, popup);
    struct planlatch_error error;
    json_auto_t *record = query_item(invocation, false, &error);
    query_hang_up();
    return record ? tui_run(invocation->socket, record_id(record), popup) : complain_of(&error);
}

int command_jump(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *record = query_item(invocation, false, &error);
    query_hang_up();
    if (!record)
        return complain_of(&error);
    struct pane pane;
    if (!pane_of(record, &pane)) {
        complain("its agent is not in a tmux pane on this machine");
        return EXIT_FAILURE;
    }
    bool attaches = isatty(STDIN_FILENO) && !pane_is_in_our_server(pane);
    if (attaches ? pane_attach(pane) : pane_select(pane))
        return EXIT_SUCCESS;
    complain("tmux could not go to the agent's pane. It may have been closed");
    return EXIT_FAILURE;
}
