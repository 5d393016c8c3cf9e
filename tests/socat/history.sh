#!/usr/bin/env bash
# Ended plans stay in history, where they can be listed, searched and deleted.
source "$(dirname "$0")/scenario.bash"

connect agent
send agent '{"id": 1, "method": "plan.request", "params": {
    "requestId": "cache", "planContent": "# Add a cache\nEvict old entries.", "cwd": "/src/shop"}}'
send agent '{"id": 2, "method": "plan.request", "params": {
    "requestId": "menu", "planContent": "# Translate the café menu", "cwd": "/src/site"}}'
send agent '{"id": 3, "method": "plan.request", "params": {
    "requestId": "queue", "planContent": "# Add a queue", "cwd": "/src/shop"}}'
wait_until_stored agent
connect_ui ui
send ui '{"id": 1, "method": "plan.respond", "params": {
    "requestId": "cache", "response": {"approved": true}}}'
expect ui '{"id": 1, "result": {"success": true}}'

# Pending plans come oldest first, and history newest first, a page at a time.
send ui '{"id": 2, "method": "plan.list"}'
expect ui '{"id": 2, "result": {"plans": [{"requestId": "menu"}, {"requestId": "queue"}]}}'
send ui '{"id": 3, "method": "plan.list", "params": {"state": "all", "limit": 2}}'
expect ui '{"id": 3, "result": {"plans": [{"requestId": "queue"}, {"requestId": "menu"}]}}'
remember cursor .result.nextCursor
send ui '{"id": 4, "method": "plan.list", "params": {"state": "all", "limit": 2, "cursor": env.cursor}}'
expect ui '{"id": 4, "result": {"plans": [{"requestId": "cache"}], "nextCursor": null}}'
send ui '{"id": 5, "method": "plan.list", "params": {"state": "pending", "project": "shop"}}'
expect ui '{"id": 5, "result": {"plans": [{"requestId": "queue"}]}}'

# search WORDS PLANS: a result with "indexing" may have missed the newest plans, so it asks again.
search() {
    while
        send ui '{"id": 6, "method": "plan.list", "params": {"state": "all", "search": "'"$1"'"}}'
        receive ui
        matches '{"result": {"indexing": true}}'
    do sleep 0.05; done
    matches '{"id": 6, "result": {"plans": '"$2"'}}' || fail "expected $2"
}

# Each word must start a word of the plan. Case and accents are ignored.
search 'add evi' '[{"requestId": "cache"}]'
search 'CAFE' '[{"requestId": "menu"}]'

connect_ui watcher true
send ui '{"id": 7, "method": "history.delete", "params": {"requestId": "cache"}}'
expect ui '{"id": 7, "result": {"plans": 1}}'
expect watcher '{"method": "history.deleted", "params": {"requestIds": ["cache"], "prompts": 0}}'
send ui '{"id": 8, "method": "plan.get", "params": {"requestId": "cache"}}'
expect ui '{"id": 8, "error": {"code": -32002}}'
search 'add' '[{"requestId": "queue"}]'
