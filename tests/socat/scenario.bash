# shellcheck shell=bash
# Gives a scenario a daemon of its own, and socat connections to it. Every line is printed as it
# passes. The daemon comes from $PLANLATCH_BUILD, or else from build/.
set -euo pipefail

planlatchd=${PLANLATCH_BUILD:-$(dirname "${BASH_SOURCE[0]}")/../../build}/bin/planlatchd
scratch=$(mktemp -d /tmp/planlatch-test-XXXXXX)
control_socket=$scratch/control.sock
agent_socket=$scratch/agent/agent.sock
export {ASAN,UBSAN,TSAN}_OPTIONS="log_path=$scratch/sanitizer"
declare -A socat input output

fail() {
    echo "FAILED at $0:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

start_daemon() {
    : >"$scratch/log"
    "$planlatchd" --socket "$control_socket" --agent-socket "$agent_socket" \
        --state-dir "$scratch/state" 2>>"$scratch/log" &
    daemon=$!
    until grep -q 'listening on' "$scratch/log"; do
        kill -0 "$daemon" || fail "the daemon did not start"
        sleep 0.02
    done
}

kill_daemon() {
    kill -KILL "$daemon"
    wait "$daemon" 2>/dev/null || true
}

# connect NAME [SOCKET]
connect() {
    local pipe writer reader
    pipe=$(mktemp -u "$scratch/$1-XXXXXX")
    mkfifo "$pipe".{in,out}
    socat - "UNIX-CONNECT:${2-$control_socket}" <"$pipe.in" >"$pipe.out" &
    exec {writer}>"$pipe.in" {reader}<"$pipe.out"
    socat[$1]=$! input[$1]=$writer output[$1]=$reader
}

# connect_ui NAME [true]: connects and registers. With true, it also gets notifications.
connect_ui() {
    connect "$1"
    send "$1" '{"id": 0, "method": "ui.register", "params": {"name": "'"$1"'", "watch": '"${2-false}"'}}'
    expect "$1" '{"id": 0, "error": null}'
}

hang_up() {
    echo "$1 hangs up"
    kill "${socat[$1]}" 2>/dev/null || true
    wait "${socat[$1]}" || true
}

# send_line NAME TEXT: sends it as it is.
send_line() {
    echo "$1 > ${2:0:1000}"
    printf '%s\n' "$2" >&"${input[$1]}"
}

# send NAME MESSAGE: adds "jsonrpc", and puts it on one line. env.NAME stands for a variable.
send() {
    local line
    line=$(jq -nc "{jsonrpc: \"2.0\"} + $2")
    send_line "$1" "$line"
}

# Calls are carried out in order, so a reply to a later one proves that a plan is stored.
wait_until_stored() {
    send "$1" '{"id": "stored", "method": "daemon.status"}'
    expect "$1" '{"id": "stored", "error": null}'
}

# receive NAME: reads the next line into $message.
receive() {
    read -r -t 30 -u "${output[$1]}" message || fail "$1 got nothing"
    echo "$1 < $message"
}

# matches PATTERN: whether $message has all that the pattern names. In a pattern, null stands for an
# absent member, exactly(VALUE) allows no other members, and containing(TEXT) is part of a string.
matches() {
    jq -e '
        def exactly(value): {exactly: value};
        def containing(text): {containing: text};
        def fits($want):
            if ($want | type) == "array" then
                type == "array" and length == ($want | length)
                and all(keys[] as $i | .[$i] | fits($want[$i]); .)
            elif ($want | type) != "object" then . == $want
            elif $want.exactly then . == $want.exactly
            elif $want.containing then type == "string" and contains($want.containing)
            else type == "object" and all(($want | keys[]) as $key | .[$key] | fits($want[$key]); .)
            end;
        fits('"$1"')' <<<"$message" >/dev/null
}

# expect NAME PATTERN: the next line must match.
expect() {
    receive "$1"
    matches "$2" || fail "expected $2"
}

# remember VARIABLE PATH: keeps part of the last line, for use as env.VARIABLE.
remember() {
    local value
    value=$(jq -er "$2" <<<"$message") || fail "there is no $2"
    export "$1=$value"
}

# A scenario passes only if the daemon also stops cleanly, and no sanitizer has a finding.
finish() {
    local status=$?
    kill "$daemon" "${socat[@]}" 2>/dev/null || true
    wait "$daemon" || status=1
    if grep -qsE 'SUMMARY|runtime error' "$scratch"/sanitizer*; then
        cat "$scratch"/sanitizer* >&2
        status=1
    fi
    ((status == 0)) || cat "$scratch/log" >&2
    [[ ${PLANLATCH_KEEP-} ]] || rm -rf "$scratch"
    exit "$status"
}

trap finish EXIT
start_daemon
