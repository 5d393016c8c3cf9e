#!/usr/bin/env bash
# An agent asks, a person approves, and the agent confirms that the approval took effect.
source "$(dirname "$0")/scenario.bash"

# A UI registers to hear of plans. The result lists those that already wait.
connect watcher
send watcher '{"id": 1, "method": "ui.register", "params": {"name": "watcher"}}'
expect watcher '{"id": 1, "result": {"plans": []}}'

# The agent's call gets no reply until the plan ends.
connect agent
send agent '{"id": 1, "method": "plan.request", "params": {
    "requestId": "p1", "planContent": "# Add a cache\n\nKeep entries for an hour.",
    "agent": "my-agent", "sessionId": "s1", "cwd": "/src/shop"}}'
expect watcher '{"method": "plan.requested", "params": {
    "requestId": "p1", "state": "pending", "summary": "Add a cache", "revision": 1,
    "planContent": "# Add a cache\n\nKeep entries for an hour."}}'
remember digest .params.digest

# Any UI may answer, once it has registered. The digest names the text that the person saw.
connect ui
send ui '{"id": 1, "method": "ui.register", "params": {"name": "my-ui", "watch": false}}'
expect ui '{"id": 1, "error": null}'
send ui '{"id": 2, "method": "plan.respond", "params": {
    "requestId": "p1", "digest": env.digest,
    "response": {"approved": true, "autoApproveEdits": true}}}'
expect ui '{"id": 2, "result": {"success": true, "plan": {"answeredBy": {"name": "my-ui"}}}}'
expect watcher '{"method": "plan.completed", "params": {"requestId": "p1", "state": "answered"}}'

# The agent gets the answer with its action filled in.
expect agent '{"id": 1, "result": exactly({"requestId": "p1", "state": "answered", "response": {
    "approved": true, "autoApproveEdits": true, "selectedAction": "autopilot"}})}'

# It can say, once, whether the answer took effect.
send agent '{"id": 2, "method": "plan.confirm", "params": {"requestId": "p1", "applied": true}}'
expect agent '{"id": 2, "result": {"success": true}}'
send agent '{"id": 3, "method": "plan.confirm", "params": {"requestId": "p1", "applied": false}}'
expect agent '{"id": 3, "result": {"success": false}}'
send ui '{"id": 3, "method": "plan.get", "params": {"requestId": "p1"}}'
expect ui '{"id": 3, "result": {"state": "answered", "delivered": true, "applied": true}}'
