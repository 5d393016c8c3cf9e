#include "pane.h"

#include "clients/base/system/program.h"
#include "proto/fields.h"
#include "proto/support/cleanup.h"
#include "record.h"

#include <stdlib.h>
#include <string.h>

#define TIMEOUT_MS 10000

bool pane_of(const json_t *record, struct pane *pane) {
    const json_t *terminal = json_object_get(record, "terminal");
    const char *socket = fields_peek(terminal, "tmuxSocket").data;
    const char *id = fields_peek(terminal, "tmuxPane").data;
    *pane = (struct pane){socket, id};
    /* Both come from the agent. tmux would take more than a pane's id as a command or a format. */
    return record_is_local(record) && socket && socket[0] == '/' && id && id[0] == '%' && id[1] &&
           !id[1 + strspn(id + 1, "0123456789")];
}

bool pane_is_in_our_server(struct pane pane) {
    const char *own = getenv("TMUX");
    size_t length = strlen(pane.socket);
    return own && strncmp(own, pane.socket, length) == 0 && own[length] == ',';
}

bool pane_is_open(struct pane pane) {
    return program_run(
        (const char *[]){"tmux", "-S", pane.socket, "has-session", "-t", pane.id, NULL}, true);
}

bool pane_is_shown(struct pane pane) {
    /* With these variables, tmux would speak of the pane that this process was started in. */
    AUTO_FREE char *shown =
        program_output((const char *[]){"env", "-u", "TMUX", "-u", "TMUX_PANE", "tmux", "-S",
                                        pane.socket, "display-message", "-p", "#{pane_id}", NULL},
                       TIMEOUT_MS, NULL);
    return shown && strcmp(shown, pane.id) == 0;
}

bool pane_select(struct pane pane) {
    /* In one call, so that a second jump cannot come between its steps. The first is for a pane in
     * another tmux session, and fails where no client is attached. */
    return program_run((const char *[]){"tmux", "-S", pane.socket, "switch-client", "-t", pane.id,
                                        ";", "select-window", "-t", pane.id, ";", "select-pane",
                                        "-t", pane.id, NULL},
                       true) ||
           program_run((const char *[]){"tmux", "-S", pane.socket, "select-window", "-t", pane.id,
                                        ";", "select-pane", "-t", pane.id, NULL},
                       true);
}

bool pane_attach(struct pane pane) {
    return program_run((const char *[]){"env", "-u", "TMUX", "tmux", "-S", pane.socket, "attach",
                                        "-t", pane.id, NULL},
                       false);
}
