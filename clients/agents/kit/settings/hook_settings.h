/* planlatch's entries under "hooks", which several agents lay out alike:
 *   {"hooks": {EVENT: [{"hooks": [HOOK, ...]}, ...]}} */
#pragma once

#include "agent_setup.h"
#include "settings_file.h"

#define HOOK_BRIEF_SECONDS 10

/* For a hook that waits for a person. JavaScript timers hold at most 24.8 days. */
#define HOOK_WAITING_SECONDS (24L * 24 * 60 * 60)
#define HOOK_WAITING_WORDS "planlatch (a plan or question waits in its inbox)"

/* Whether any copy of planlatch has written that HOOK, so that one that has moved is replaced. */
bool hook_settings_is_ours(const json_t *hook, const char *agent);

/* A HOOK for an agent that runs a shell line. Once planlatch has gone, the line only deletes the
 * files in `folder` that match the shell's `pattern`. Both may be NULL. */
json_t *hook_settings_shell_hook(const struct installation *installation, json_int_t timeout,
                                 const char *folder, const char *pattern);

/* Makes `hook` the one entry of `event` in `hooks`. `matcher` may be NULL. */
void hook_settings_put_new(json_t *hooks, const char *event, const char *matcher, json_t *hook);

/* Whether planlatch's entries in the file have something by which `variant` differs from `plain`.
 * Both are as for hook_settings_install. */
bool hook_settings_has_variant(const struct settings_file *file, const char *agent, json_t *variant,
                               const json_t *plain);

/* Puts `hooks` into the file in place of the entries of any planlatch. */
bool hook_settings_install(struct settings_file *file, const char *agent, json_t *hooks,
                           struct planlatch_error *error);
void hook_settings_remove(struct settings_file *file, const char *agent);
