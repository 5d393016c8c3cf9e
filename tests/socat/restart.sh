#!/usr/bin/env bash
# The daemon is killed twice while an agent waits. Neither the plan nor its answer is lost.
source "$(dirname "$0")/scenario.bash"

request='{"id": 1, "method": "plan.request", "params": {"requestId": "p1", "planContent": "Add a cache"}}'

connect agent
send agent "$request"
wait_until_stored agent
kill_daemon
start_daemon

# The plan still waits, and can be answered before its agent is back.
connect watcher
send watcher '{"id": 1, "method": "ui.register"}'
expect watcher '{"id": 1, "result": {"plans": [{"requestId": "p1", "state": "pending"}]}}'
connect_ui ui
send ui '{"id": 1, "method": "plan.respond", "params": {
    "requestId": "p1", "response": {"approved": true, "feedback": "Go ahead"}}}'
expect ui '{"id": 1, "result": {"success": true, "plan": {"delivered": false}}}'
kill_daemon
start_daemon

# An agent that loses its connection sends the same request again.
connect agent
send agent "$request"
expect agent '{"id": 1, "result": {"state": "answered", "response": {
    "approved": true, "feedback": "Go ahead"}}}'
send agent '{"id": 2, "method": "plan.get", "params": {"requestId": "p1"}}'
expect agent '{"id": 2, "result": {"delivered": true}}'
