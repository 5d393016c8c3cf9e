/* Stands between an editor and an ACP agent. Each line passes byte for byte, except what would
 * answer the agent twice, and what belongs to a message of our own. */
#pragma once

#include "conversation.h"

struct acp_relay {
    struct pipes pipes;
    const char *socket;
    json_t *openings; /* the editor's session/new requests that have no reply yet */
    json_t *fetches;  /* the ids of Qwen's requests for words, which the editor is to answer */
    LIST_HEAD(, conversation) conversations;
};

void acp_relay_init(struct acp_relay *relay, const char *socket, bool takes_replies);
int acp_run(const char *socket, char **command, bool takes_replies);
