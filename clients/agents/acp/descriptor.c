#include "clients/agents/kit/descriptor.h"
#include "relay.h"

// clang-format off
#define SHARED_ABILITIES \
    [ABILITY_INTERACTIVE] = "yes", \
    [ABILITY_REJECT] = "yes", \
    [ABILITY_PERMISSIONS] = "yes", \
    [ABILITY_SESSIONS] = "yes", \
    [ABILITY_WITHOUT_DAEMON] = "the editor asks, and the item arrives when the daemon is back"

static const struct agent_usage usages[] = {
    {.title = "Claude in an editor", .page = "acp.md", .versions_tested = "claude-agent-acp 0.101.0",
     .abilities = {
         SHARED_ABILITIES,
         [ABILITY_NOTES] = "yes",
         [ABILITY_EDIT] = "yes",
         [ABILITY_QUESTIONS] = "if the editor shows forms",
         [ABILITY_PROMPT_OUTCOMES] = "blocked by a hook"}},
    {.title = "Gemini in an editor", .page = "acp.md", .versions_tested = "0.72.0",
     .abilities = {
         SHARED_ABILITIES,
         [ABILITY_NOTES] = "added to the plan's file"}},
    {.title = "Qwen in an editor", .page = "acp.md", .versions_tested = "0.24.4",
     .abilities = {
         SHARED_ABILITIES,
         [ABILITY_AUTO_APPROVE_EDITS] = "`auto-edit` mode",
         [ABILITY_NOTES] = "yes",
         [ABILITY_EDIT] = "yes",
         [ABILITY_QUESTIONS] = "yes",
         [ABILITY_PROMPT_OUTCOMES] = "blocked by a hook"}},
    {0},
};
// clang-format on

const struct agent acp_agent = {
    .name = ACP_AGENT,
    .title = "ACP editors",
    .usages = usages,
    .setup_note =
        "put 'planlatch acp --' in front of the agent's command in your editor's settings",
    .run_proxy = acp_run,
};
