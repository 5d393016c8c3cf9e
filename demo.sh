#!/usr/bin/env bash
# Builds planlatch, starts a daemon of its own, and fills its inbox with one wait of each kind.
# The plan's approval brings its work.
set -euo pipefail
cd "$(dirname "$0")"
source .ci/packages.sh
install_packages "${build_packages[@]}" socat
build_into build

scratch=$(mktemp -d /tmp/planlatch-demo-XXXXXX)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
export PATH=$PWD/build/bin:$PATH PLANLATCH_SOCKET=$scratch/control.sock PLANLATCH_PAGER=
export XDG_STATE_HOME=$scratch PLANLATCH_HOST=$HOSTNAME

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

send() {
    socat -t 86400 - "UNIX-CONNECT:$PLANLATCH_SOCKET"
}

# A real agent confirms a reply once it has taken it as a prompt.
play_turn() {
    sed "s/\"HOST\"/\"$PLANLATCH_HOST\"/" "docs/examples/$1.jsonl" | send >"$scratch/$1"
    send >/dev/null 2>&1 <<<'{"jsonrpc":"2.0","method":"item.confirm","params":{"requestId":"'"$1"'","applied":true}}'
}

play_plan() {
    planlatch request docs/examples/plan.md --id plan --agent demo-agent --session cache --can-edit \
        >"$scratch/plan" 2>/dev/null &
    trap 'kill $! 2>/dev/null; exit' TERM
    wait $! && play_turn work
}

planlatchd 2>"$scratch/daemon.log" &
started+=($!)
wait_for planlatch status

# Each stands in for an agent, and writes down what it is told.
agents=()
play_plan &
agents+=($!)
wait_for planlatch show plan
planlatch ask "Where should the cache live?" --option Redis --option "In the process" --free-text \
    --id question --agent demo-agent --json >"$scratch/question" 2>/dev/null &
agents+=($!)
wait_for planlatch show question
send <docs/examples/other-waits.jsonl >"$scratch/permission" &
agents+=($!)
play_turn turn &
agents+=($!)
started+=("${agents[@]}")
wait_for planlatch show permission
wait_for planlatch show turn
echo "Agents are waiting on a plan, a question and a permission prompt. One has finished its turn and"
echo "asks what comes next, another waits in its own terminal, and a hook has blocked a prompt."
echo "Approve the plan, and its work arrives to be reviewed."

if [[ -t 0 && -t 1 ]]; then
    read -rp 'Press Enter to open the inbox. There, Enter opens an item, ? shows the keys, and q quits. '
    planlatch
else
    narrate planlatch list
    narrate planlatch show plan
    narrate planlatch approve plan -m Thanks
    wait_for planlatch show work --diff
    narrate planlatch show work
    narrate planlatch show work --diff
    narrate planlatch reply work --comment "src/checkout/price.ts:4:The plan says that checkout reads the database."
    narrate planlatch answer question Redis
    narrate planlatch show permission
    narrate planlatch reject permission -m "Not before the tests pass"
    narrate planlatch show turn
    narrate planlatch reply turn -m "Yes, and add a test for it"
    narrate planlatch prompts
    wait "${agents[@]}"
fi

for kind in plan work question permission turn; do
    [[ -s $scratch/$kind ]] || echo "nothing: it was left unanswered" >"$scratch/$kind"
    printf '\nThe agent with the %s received:\n%s\n' "$kind" "$(<"$scratch/$kind")"
done
printf '\nTo connect your own agents: ./install.sh\n'
