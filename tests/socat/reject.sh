#!/usr/bin/env bash
# A person rejects a plan, with feedback and a comment on some of its lines.
source "$(dirname "$0")/scenario.bash"

connect agent
send agent '{"id": 1, "method": "plan.request", "params": {
    "requestId": "p1", "planContent": "# Add a cache\n- keep entries for ever\n- never evict"}}'
wait_until_stored agent
connect_ui ui

# A comment on lines that the plan does not have is refused, and the plan still waits.
send ui '{"id": 1, "method": "plan.respond", "params": {
    "requestId": "p1", "response": {"approved": false},
    "comments": [{"startLine": 3, "endLine": 4, "text": "Why?"}]}}'
expect ui '{"id": 1, "error": {"code": -32602, "message": containing("endLine")}}'

send ui '{"id": 2, "method": "plan.respond", "params": {
    "requestId": "p1", "response": {"approved": false, "feedback": "Nearly there."},
    "comments": [{"startLine": 2, "endLine": 3, "text": "Memory is finite."}]}}'
expect ui '{"id": 2, "result": {"success": true, "plan": {
    "generalFeedback": "Nearly there.",
    "comments": [{"startLine": 2, "endLine": 3, "text": "Memory is finite."}]}}}'

# The agent gets one text, with each comment under the lines that it quotes.
expect agent '{"id": 1, "result": {"state": "answered", "response": exactly({
    "approved": false,
    "feedback": "Nearly there.\n\nOn lines 2-3 of the plan:\n> - keep entries for ever\n> - never evict\n\nMemory is finite."})}}'
