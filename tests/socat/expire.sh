#!/usr/bin/env bash
# Nobody answers in time. The plan expires, and stays expired.
source "$(dirname "$0")/scenario.bash"

request='{"id": 1, "method": "plan.request", "params": {
    "requestId": "p1", "planContent": "Restart the server", "timeoutMs": 100}}'
expired='{"id": 1, "result": exactly({
    "requestId": "p1", "state": "expired", "response": {"approved": false}})}'

connect agent
send agent "$request"
expect agent "$expired"

connect_ui ui
send ui '{"id": 1, "method": "plan.respond", "params": {
    "requestId": "p1", "response": {"approved": true}}}'
expect ui '{"id": 1, "result": {"success": false, "plan": {"state": "expired"}}}'

# A resend does not start the clock again.
send agent "$request"
expect agent "$expired"
