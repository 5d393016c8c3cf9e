#include "clients/agents/kit/descriptor.h"
#include "relay.h"

const struct agent acp_agent = {
    .name = ACP_AGENT,
    .title = "ACP editors",
    .setup_note =
        "put 'planlatch acp --' in front of the agent's command in your editor's settings",
    .run_proxy = acp_run,
};
