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
    json_auto_t *record = query_item(invocation, invocation->operands[0], false, &error);
    query_hang_up();
    return record ? tui_run(invocation->socket, record_id(record), popup) : complain_of(&error);
}
