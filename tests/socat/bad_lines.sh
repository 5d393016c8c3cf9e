#!/usr/bin/env bash
# A bad line costs one error that names the cause, and the connection carries on.
source "$(dirname "$0")/scenario.bash"

connect peer

# These cannot be read far enough to find an id.
send_line peer '{not json'
expect peer '{"id": null, "error": {"code": -32700}}'
send_line peer '{"jsonrpc": "2.0", "id": 1, "id": 2, "method": "daemon.status"}'
expect peer '{"id": null, "error": {"code": -32700, "message": containing("duplicate")}}'
send_line peer '[{"jsonrpc": "2.0", "id": 1, "method": "daemon.status"}]'
expect peer '{"id": null, "error": {"code": -32600, "message": containing("batch")}}'
send_line peer "$(head -c 9M /dev/zero | tr '\0' x)"
expect peer '{"id": null, "error": {"code": -32004, "message": containing("8 MiB")}}'

send_line peer '{"id": 1, "method": "daemon.status"}'
expect peer '{"id": 1, "error": {"code": -32600, "message": containing("jsonrpc")}}'
send peer '{"id": 2, "method": "plan.nonsense"}'
expect peer '{"id": 2, "error": {"code": -32601, "message": containing("plan.nonsense")}}'
send peer '{"id": 3, "method": "plan.request", "params": {"planContent": 7}}'
expect peer '{"id": 3, "error": {"code": -32602, "message": containing("planContent")}}'
send peer '{"id": 4, "method": "plan.respond", "params": {"requestId": "p1", "response": {"approved": true}}}'
expect peer '{"id": 4, "error": {"code": -32001, "message": containing("ui.register")}}'

# A blank line and a call with no id get no reply. A BOM and CRLF are fine.
send_line peer ''
send peer '{"method": "daemon.status"}'
send_line peer $'\xef\xbb\xbf{"jsonrpc": "2.0", "id": 5, "method": "daemon.status"}\r'
expect peer '{"id": 5, "result": {"protocol": 1, "pending": 0}}'
