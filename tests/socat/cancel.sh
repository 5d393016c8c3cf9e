#!/usr/bin/env bash
# An agent withdraws a plan, by its id or by its session.
source "$(dirname "$0")/scenario.bash"

connect agent
send agent '{"id": 1, "method": "plan.request", "params": {"requestId": "p1", "planContent": "One"}}'
send agent '{"id": 2, "method": "plan.request", "params": {
    "requestId": "p2", "planContent": "Two", "agent": "a", "sessionId": "s"}}'
wait_until_stored agent

# Any connection may cancel, such as that of a later hook.
connect hook
send hook '{"id": 1, "method": "plan.cancel", "params": {"requestId": "p1"}}'
expect hook '{"id": 1, "result": {"success": true}}'
expect agent '{"id": 1, "result": exactly({
    "requestId": "p1", "state": "cancelled", "response": {"approved": false}})}'
send hook '{"id": 2, "method": "plan.cancel", "params": {"requestId": "p1"}}'
expect hook '{"id": 2, "result": {"success": false}}'

# The person approved in the agent's own dialog. That goes into history, and not to the waiter.
send hook '{"id": 3, "method": "plan.cancel", "params": {
    "agent": "a", "sessionId": "s", "answeredElsewhere": {"approved": true}}}'
expect hook '{"id": 3, "result": {"success": true}}'
expect agent '{"id": 2, "result": exactly({
    "requestId": "p2", "state": "cancelled", "response": {"approved": false}})}'
send hook '{"id": 4, "method": "plan.get", "params": {"requestId": "p2"}}'
expect hook '{"id": 4, "result": {"response": null, "answeredElsewhere": {"approved": true}}}'
