#!/usr/bin/env bash
# A hook blocks a prompt before any model call. The agent reports that, and a person sees it.
source "$(dirname "$0")/scenario.bash"

report='{"id": 1, "method": "prompt.report", "params": {
    "eventId": "e1", "agent": "a", "sessionId": "s",
    "outcome": {"kind": "blocked_by_hook", "prompt_kept": false, "reason": "It holds a password"}}}'

connect_ui watcher true
connect agent
send agent "$report"
expect agent '{"id": 1, "result": {"eventId": "e1"}}'
remember first .result.id
expect watcher '{"method": "prompt.outcome", "params": {"sessionId": "s", "outcome": exactly({
    "kind": "blocked_by_hook", "prompt_kept": false, "reason": "It holds a password"})}}'

# An eventId is stored and announced once.
send agent "$report"
expect agent '{"id": 1, "result": {"id": (env.first | tonumber)}}'

# Input may use camelCase. A reason is dropped where no hook gave a verdict.
send agent '{"id": 2, "method": "prompt.report", "params": {"eventId": "e2", "outcome": {
    "kind": "no_verdict", "noVerdictKind": "hook_timed_out", "promptKept": true, "reason": "x"}}}'
expect agent '{"id": 2, "error": null}'
expect watcher '{"method": "prompt.outcome", "params": {"eventId": "e2", "outcome": exactly({
    "kind": "no_verdict", "no_verdict_kind": "hook_timed_out", "prompt_kept": true})}}'

# Whether the model will still read the prompt is never guessed.
send agent '{"id": 3, "method": "prompt.report", "params": {"outcome": {"kind": "stopped_by_hook"}}}'
expect agent '{"id": 3, "error": {"code": -32602, "message": containing("prompt_kept")}}'

# What a person has seen in one UI counts as seen in all.
connect ui
send ui '{"id": 1, "method": "prompt.list"}'
expect ui '{"id": 1, "result": {"outcomes": [{"eventId": "e2"}, {"eventId": "e1"}], "seenThrough": 0}}'
remember newest '.result.outcomes[0].id'
send ui '{"id": 2, "method": "prompt.markSeen", "params": {"through": (env.newest | tonumber)}}'
expect ui '{"id": 2, "result": {"seenThrough": (env.newest | tonumber)}}'
expect watcher '{"method": "prompt.seen", "params": {"seenThrough": (env.newest | tonumber)}}'
