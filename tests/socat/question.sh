#!/usr/bin/env bash
# An agent asks a question. An answer that it does not offer is refused, and a good one goes back.
source "$(dirname "$0")/scenario.bash"

connect agent
send agent '{"id": 1, "method": "item.ask", "params": {"requestId": "q1", "kind": "question", "ask": {
    "questions": [
        {"text": "Which backend?", "options": [{"label": "Redis"}, {"label": "In-process"}]},
        {"text": "Anything else?"}]}}}'
wait_until_stored agent

connect_ui ui
send ui '{"id": 1, "method": "item.answer", "params": {"requestId": "q1", "answer": {
    "answers": [{"selected": ["Memcached"]}, {"text": "No"}]}}}'
expect ui '{"id": 1, "error": {"code": -32602, "message": containing("does not offer")}}'

send ui '{"id": 2, "method": "item.answer", "params": {"requestId": "q1", "answer": {
    "answers": [{"selected": ["Redis"]}, {"text": "No"}]}}}'
expect ui '{"id": 2, "result": {"success": true, "item": {"kind": "question"}}}'
expect agent '{"id": 1, "result": {"state": "answered", "answer": {
    "answers": [{"selected": ["Redis"]}, {"text": "No"}]}}}'
