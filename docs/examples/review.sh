#!/bin/sh
# Shows the plan that has waited longest, and sends your answer. Needs socat and jq.
set -eu
socket=${PLANLATCH_SOCKET:-$XDG_RUNTIME_DIR/planlatch/control.sock}

# call METHOD PARAMS: prints the result. Each call is a new connection, so it registers first.
call() {
    jq -nc --arg method "$1" --argjson params "$2" '
        {jsonrpc: "2.0", method: "ui.register", params: {name: "review.sh", watch: false}},
        {jsonrpc: "2.0", id: 1, $method, $params}' |
        socat -t 10 - "UNIX-CONNECT:$socket" |
        jq -ce 'if .error then error(.error.message) else .result end'
}

page=$(call plan.list '{"limit": 1}')
target=$(printf %s "$page" | jq -c '.plans[] | {requestId}')
[ -n "$target" ] || { echo "Nothing is waiting." && exit; }

# A plan is untrusted: make control and format characters visible before a terminal sees them.
plan=$(call plan.get "$target")
printf %s "$plan" | jq -r '(.summary, .planContent // "") | gsub("(?![\n\t])\\p{C}"; "?")'

# The digest ties the answer to the text above.
printf 'Type "yes" to approve, or say what to change: '
read -r reply
call plan.respond "$(printf %s "$plan" | jq -c --arg reply "$reply" '{requestId, digest} |
    .response = if $reply == "yes" then {approved: true} else {approved: false, feedback: $reply} end')" |
    jq -r 'if .success then "Sent." else "Too late: it was \(.plan.state)." end'
