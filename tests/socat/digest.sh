#!/usr/bin/env bash
# An id comes back with other text while a person reads. The digest stops the wrong approval.
source "$(dirname "$0")/scenario.bash"

connect agent
send agent '{"id": 1, "method": "plan.request", "params": {
    "requestId": "deploy", "planContent": "Deploy to staging"}}'
wait_until_stored agent

connect_ui ui
send ui '{"id": 1, "method": "plan.get", "params": {"requestId": "deploy"}}'
expect ui '{"id": 1, "result": {"planContent": "Deploy to staging"}}'
remember staging .result.digest

# Meanwhile the plan is withdrawn and deleted, which frees its id.
connect script
send script '{"id": 1, "method": "plan.cancel", "params": {"requestId": "deploy"}}'
expect script '{"id": 1, "result": {"success": true}}'
expect agent '{"id": 1, "result": {"state": "cancelled"}}'
send script '{"id": 2, "method": "history.delete", "params": {"requestId": "deploy"}}'
expect script '{"id": 2, "result": {"plans": 1}}'
send agent '{"id": 2, "method": "plan.request", "params": {
    "requestId": "deploy", "planContent": "Deploy to production"}}'
wait_until_stored agent

# The approval of the first text is refused, and changes nothing.
send ui '{"id": 2, "method": "plan.respond", "params": {
    "requestId": "deploy", "digest": env.staging, "response": {"approved": true}}}'
expect ui '{"id": 2, "error": {"code": -32003}}'
send ui '{"id": 3, "method": "plan.get", "params": {"requestId": "deploy"}}'
expect ui '{"id": 3, "result": {"state": "pending", "planContent": "Deploy to production"}}'
remember production .result.digest

send ui '{"id": 4, "method": "plan.respond", "params": {
    "requestId": "deploy", "digest": env.production, "response": {"approved": false}}}'
expect ui '{"id": 4, "result": {"success": true}}'
expect agent '{"id": 2, "result": {"state": "answered", "response": {"approved": false}}}'
