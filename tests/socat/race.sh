#!/usr/bin/env bash
# Two UIs answer at once. One wins, the other learns how, and the agent gets one answer.
source "$(dirname "$0")/scenario.bash"

connect agent
send agent '{"id": 1, "method": "plan.request", "params": {"requestId": "p1", "planContent": "Add a cache"}}'
wait_until_stored agent
connect_ui desk
connect_ui phone

# The daemon is held still, so that both answers are on their way before it takes either.
kill -STOP "$daemon"
send desk '{"id": 1, "method": "plan.respond", "params": {
    "requestId": "p1", "response": {"approved": true, "feedback": "desk"}}}'
send phone '{"id": 1, "method": "plan.respond", "params": {
    "requestId": "p1", "response": {"approved": false, "feedback": "phone"}}}'
kill -CONT "$daemon"

expect agent '{"id": 1, "result": {"state": "answered"}}'
remember winner .result.response.feedback
outcome='{"answeredBy": {"name": env.winner},
    "response": {"approved": (env.winner == "desk"), "feedback": env.winner}}'
expect desk '{"id": 1, "result": {"success": (env.winner == "desk"), "plan": '"$outcome"'}}'
expect phone '{"id": 1, "result": {"success": (env.winner == "phone"), "plan": '"$outcome"'}}'

# No second answer follows: the next line is the reply to this.
send agent '{"id": 2, "method": "daemon.status"}'
expect agent '{"id": 2, "result": {"pending": 0}}'
