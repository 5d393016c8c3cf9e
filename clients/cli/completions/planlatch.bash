# shellcheck shell=bash
_planlatch() {
    local current=${COMP_WORDS[COMP_CWORD]} candidate
    COMPREPLY=()
    # Not compgen -W, which would expand the candidates.
    while IFS=$'\t' read -r candidate _; do
        [[ $candidate == -* && $current != -* ]] && continue
        [[ $candidate == "$current"* ]] && COMPREPLY+=("$candidate")
    done < <(planlatch complete -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
    return 0
}
complete -o default -F _planlatch planlatch
