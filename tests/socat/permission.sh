#!/usr/bin/env bash
# A permission prompt makes its session wait. A UI that knows only plans cannot see or approve it.
source "$(dirname "$0")/scenario.bash"

connect agent
send agent '{"id": 1, "method": "session.report", "params": {
    "agent": "bot", "sessionId": "s1", "state": "working"}}'
expect agent '{"id": 1, "result": {"state": "working"}}'
send agent '{"id": 2, "method": "item.ask", "params": {
    "requestId": "p1", "agent": "bot", "sessionId": "s1", "kind": "permission", "ask": {
        "tool": "Bash", "detail": "make deploy", "format": "command",
        "options": [{"id": "always", "label": "Allow Bash(make *)"}]}}}'
wait_until_stored agent

connect_ui ui
send ui '{"id": 1, "method": "plan.respond", "params": {"requestId": "p1", "response": {"approved": true}}}'
expect ui '{"id": 1, "result": exactly({"success": false})}'
send ui '{"id": 2, "method": "session.list"}'
expect ui '{"id": 2, "result": {"sessions": [{"state": "waiting", "items": 1}]}}'

send ui '{"id": 3, "method": "item.answer", "params": {"requestId": "p1", "answer": {"allowed": true}}}'
expect ui '{"id": 3, "result": {"success": true}}'
expect agent '{"id": 2, "result": {"state": "answered", "answer": exactly({"allowed": true})}}'
send ui '{"id": 4, "method": "session.list"}'
expect ui '{"id": 4, "result": {"sessions": [{"state": "working", "items": 0}]}}'
