#!/usr/bin/env bash
# Through the agent socket one can ask, but not answer, read, or touch the control socket's plans.
source "$(dirname "$0")/scenario.bash"

connect local
send local '{"id": 1, "method": "plan.request", "params": {
    "requestId": "mine", "planContent": "Add a cache", "agent": "a", "sessionId": "s"}}'
wait_until_stored local

# The same session id on the other socket is another session, so both plans wait.
connect sandbox "$agent_socket"
send sandbox '{"id": 1, "method": "plan.request", "params": {
    "requestId": "theirs", "planContent": "Add a queue", "agent": "a", "sessionId": "s"}}'

for method in ui.register plan.respond plan.get plan.list plan.resolve prompt.list draft.get \
    draft.save history.delete; do
    send sandbox '{"id": 2, "method": "'$method'", "params": {
        "requestId": "theirs", "response": {"approved": true}}}'
    expect sandbox '{"id": 2, "error": {"code": -32001}}'
done

# It can neither join nor cancel the other plan.
send sandbox '{"id": 3, "method": "plan.request", "params": {
    "requestId": "mine", "planContent": "Add a cache", "agent": "a", "sessionId": "s"}}'
expect sandbox '{"id": 3, "error": {"code": -32003}}'
send sandbox '{"id": 4, "method": "plan.cancel", "params": {"requestId": "mine"}}'
expect sandbox '{"id": 4, "result": {"success": false}}'

connect_ui ui
send ui '{"id": 1, "method": "plan.list"}'
expect ui '{"id": 1, "result": {"plans": [
    {"requestId": "mine", "via": "control"}, {"requestId": "theirs", "via": "agent"}]}}'
send ui '{"id": 2, "method": "plan.respond", "params": {
    "requestId": "theirs", "response": {"approved": true}}}'
expect ui '{"id": 2, "result": {"success": true}}'
expect sandbox '{"id": 1, "result": {"requestId": "theirs", "response": {"approved": true}}}'
