#!/usr/bin/env bash
# Sending a request again is safe. Sending a different one under the same id is a conflict.
source "$(dirname "$0")/scenario.bash"

request='{"id": 1, "method": "plan.request", "params": {
    "requestId": "job", "planContent": "Run the migration", "cwd": "/srv/staging"}}'

# While the plan waits, a resend joins the wait.
for agent in first second; do
    connect "$agent"
    send "$agent" "$request"
    wait_until_stored "$agent"
done
connect_ui ui
send ui '{"id": 1, "method": "plan.list"}'
expect ui '{"id": 1, "result": {"plans": [{"requestId": "job"}]}}'
send ui '{"id": 2, "method": "plan.respond", "params": {
    "requestId": "job", "response": {"approved": true}}}'
expect ui '{"id": 2, "result": {"success": true}}'
expect first '{"id": 1, "result": {"response": {"approved": true}}}'
expect second '{"id": 1, "result": {"response": {"approved": true}}}'

# Once it has ended, a resend gets the stored result.
connect late
send late "$request"
expect late '{"id": 1, "result": {"response": {"approved": true}}}'

# The approval does not pass to other text, or to the same text in another folder.
send late '{"id": 2, "method": "plan.request", "params": {
    "requestId": "job", "planContent": "Drop the database", "cwd": "/srv/staging"}}'
expect late '{"id": 2, "error": {"code": -32003, "message": containing("planContent")}}'
send late '{"id": 3, "method": "plan.request", "params": {
    "requestId": "job", "planContent": "Run the migration", "cwd": "/srv/production"}}'
expect late '{"id": 3, "error": {"code": -32003, "message": containing("cwd")}}'
