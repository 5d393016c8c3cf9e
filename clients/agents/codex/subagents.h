/* A subagent is a thread of its own, which may work and ask after its parent's turn has ended. */
#pragma once

#include "thread.h"

bool codex_subagents_include(const struct thread *thread, const char *id);
bool codex_subagents_are_working(const struct thread *thread);

/* Notes those that an item names. */
void codex_subagents_take_item(const struct thread *thread, const json_t *item);

/* The params of thread/status/changed. */
void codex_subagents_take_status(const struct thread *thread, const json_t *params);

/* Its PermissionRequest hook. Without the shared server, the dialog is a wait. */
void codex_subagents_take_hook(struct thread *thread, const json_t *event);

/* False unless `reply` is to a call that was made for one. */
bool codex_subagents_take_call_result(const struct thread *thread, const json_t *reply);

/* Ends such a wait once the subagent's transcript shows that its call has ended. */
void codex_subagents_look(const struct thread *thread);
