#!/usr/bin/env bash
# A session's new plan replaces its last one. The same session id on another host is another session.
source "$(dirname "$0")/scenario.bash"

connect_ui watcher true
connect agent
send agent '{"id": 1, "method": "plan.request", "params": {
    "requestId": "p1", "planContent": "First try", "agent": "a", "sessionId": "s", "host": "laptop"}}'
expect watcher '{"method": "plan.requested", "params": {"requestId": "p1", "revision": 1}}'

send agent '{"id": 2, "method": "plan.request", "params": {
    "requestId": "p2", "planContent": "Second try", "agent": "a", "sessionId": "s", "host": "laptop"}}'
expect agent '{"id": 1, "result": exactly({
    "requestId": "p1", "state": "superseded", "response": {"approved": false}})}'
expect watcher '{"method": "plan.completed", "params": {"requestId": "p1", "state": "superseded"}}'
expect watcher '{"method": "plan.requested", "params": {
    "requestId": "p2", "revision": 2, "previousRequestId": "p1"}}'

# It is too late to answer the first, and the answer does not pass to the second.
connect_ui ui
send ui '{"id": 1, "method": "plan.respond", "params": {
    "requestId": "p1", "response": {"approved": true}}}'
expect ui '{"id": 1, "result": {"success": false, "plan": {"state": "superseded"}}}'

send agent '{"id": 3, "method": "plan.request", "params": {
    "requestId": "p3", "planContent": "Other work", "agent": "a", "sessionId": "s", "host": "server"}}'
expect watcher '{"method": "plan.requested", "params": {"requestId": "p3", "revision": 1}}'
send ui '{"id": 2, "method": "plan.list"}'
expect ui '{"id": 2, "result": {"plans": [{"requestId": "p2"}, {"requestId": "p3"}]}}'
