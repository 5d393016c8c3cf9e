#!/usr/bin/env bash
# An agent hangs up, so its plan leaves the inbox. It returns when the agent asks again.
source "$(dirname "$0")/scenario.bash"

request='{"id": 1, "method": "plan.request", "params": {"requestId": "p1", "planContent": "Add a cache"}}'
approval='{"id": 1, "method": "plan.respond", "params": {"requestId": "p1", "response": {"approved": true}}}'

connect_ui watcher true
connect agent
send agent "$request"
expect watcher '{"method": "plan.requested", "params": {"requestId": "p1"}}'
hang_up agent
expect watcher '{"method": "plan.completed", "params": {"requestId": "p1", "state": "abandoned"}}'

connect_ui ui
send ui "$approval"
expect ui '{"id": 1, "result": {"success": false, "plan": {"state": "abandoned"}}}'

connect agent
send agent "$request"
expect watcher '{"method": "plan.requested", "params": {"requestId": "p1", "state": "pending"}}'
send ui "$approval"
expect ui '{"id": 1, "result": {"success": true}}'
expect agent '{"id": 1, "result": {"state": "answered", "response": {"approved": true}}}'
