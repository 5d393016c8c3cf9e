#!/usr/bin/env bash
# Builds planlatch, starts a daemon of its own, and has a sample plan answered.
set -euo pipefail
cd "$(dirname "$0")"
source ./packages.sh
need_build_tools
build_into build

scratch=$(mktemp -d /tmp/planlatch-demo-XXXXXX)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
export PATH=$PWD/build/bin:$PATH PLANLATCH_SOCKET=$scratch/control.sock PLANLATCH_PAGER=
export XDG_STATE_HOME=$scratch

wait_for() {
    for _ in {1..200}; do
        "$@" &>/dev/null && return
        sleep 0.05
    done
    cat "$scratch/daemon.log" >&2
    echo "Gave up waiting for: $*" >&2
    exit 1
}

narrate() {
    printf '\n$ %s\n' "$*"
    "$@"
}

planlatchd 2>"$scratch/daemon.log" &
started+=($!)
wait_for planlatch status

planlatch request docs/examples/plan.md --id demo --agent demo-agent --can-edit \
    >"$scratch/result" 2>/dev/null &
agent=$!
started+=("$agent")
wait_for planlatch show demo
echo "An agent has sent a plan, and is waiting for an answer."

if [[ -t 0 && -t 1 ]]; then
    read -rp $'Press Enter to open the inbox. There, Enter opens the plan, and a or r answers it. '
    planlatch </dev/tty &
    inbox=$!
    started+=("$inbox")
    wait -n "$agent" "$inbox" || true
    kill "$inbox" 2>/dev/null || true
    wait "$inbox" || true
    [[ -s $scratch/result ]] || { echo "The plan was left unanswered." && exit; }
else
    narrate planlatch list
    narrate planlatch show demo
    narrate planlatch approve demo -m Thanks
fi

wait "$agent" 2>/dev/null || true
printf '\nThe agent received:\n%s\n' "$(cat "$scratch/result")"
printf '\nTo connect your own agents: ./install.sh\n'
