#!/usr/bin/env bash
# A person edits a plan and approves the edit. The agent must have said that it takes one.
source "$(dirname "$0")/scenario.bash"

connect agent
send agent '{"id": 1, "method": "plan.request", "params": {
    "requestId": "fixed", "planContent": "Drop the table"}}'
send agent '{"id": 2, "method": "plan.request", "params": {
    "requestId": "editable", "planContent": "Drop the table", "canEdit": true}}'
wait_until_stored agent
connect_ui ui

send ui '{"id": 1, "method": "plan.respond", "params": {
    "requestId": "fixed", "response": {"approved": true}, "editedPlan": "Rename the table"}}'
expect ui '{"id": 1, "error": {"code": -32602, "message": containing("canEdit")}}'

# Only an approval can carry an edit.
send ui '{"id": 2, "method": "plan.respond", "params": {
    "requestId": "editable", "response": {"approved": false}, "editedPlan": "Rename the table"}}'
expect ui '{"id": 2, "error": {"code": -32602}}'

send ui '{"id": 3, "method": "plan.respond", "params": {
    "requestId": "editable", "response": {"approved": true}, "editedPlan": "Rename the table"}}'
expect ui '{"id": 3, "result": {"success": true}}'
expect agent '{"id": 2, "result": {
    "requestId": "editable", "response": {"approved": true}, "editedPlan": "Rename the table"}}'

# History keeps both texts, and the other plan still waits.
send ui '{"id": 4, "method": "plan.get", "params": {"requestId": "editable"}}'
expect ui '{"id": 4, "result": {"planContent": "Drop the table", "editedPlan": "Rename the table"}}'
send ui '{"id": 5, "method": "plan.list"}'
expect ui '{"id": 5, "result": {"plans": [{"requestId": "fixed"}]}}'
