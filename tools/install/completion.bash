# shellcheck shell=bash
# Completion for cprof-report and cprof-run. Options come from --help, so they cannot go stale.
# Where nothing is offered, bash completes file names.

_cprof_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# _cprof_value OPTION WORD: false if the option takes no value.
_cprof_value() {
    local events='cpu wall heap heap-live page-faults cycles instructions cache-misses branch-misses'
    case $1 in
    --event | --events) _cprof_offer -W "$events" -P "${2%"${2##*,}"}" -- "${2##*,}" ;;
    --format) _cprof_offer -W 'text json csv html pprof callgrind dot folded svg speedscope gprof gmon cprof' -- "$2" ;;
    --sort) _cprof_offer -W 'self total calls seqs first name' -- "$2" ;;
    --color) _cprof_offer -W 'auto always never' -- "$2" ;;
    --toggle | --signal) _cprof_offer -W 'USR1 USR2 PROF VTALRM URG WINCH RTMIN RTMAX' -- "$2" ;;
    --debug-dir | --source-dir) compopt -o dirnames +o default 2>/dev/null || true ;;
    -o | --output | --hz | --latency | --during | --room-mb | --stacks-mb | --timeline-mb) ;;
    *) return 1 ;;
    esac
}

# Completes a word that is an option or its value; false for any other.
_cprof_option() {
    local command=$1 word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    COMPREPLY=()
    # bash splits --sort=self into three words.
    if [[ $word == = ]]; then
        word=''
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    _cprof_value "$option" "$word" && return
    [[ $word == -* ]] || return 1
    _cprof_offer -W "$("$command" --help 2>/dev/null | grep -oE -e '--[a-z][a-z-]+' | sort -u)" -- "$word"
}

_cprof_run() {
    local at
    for ((at = 1; at < COMP_CWORD; at++)); do
        case ${COMP_WORDS[at]} in
        --) ((++at)) && break ;;
        -o | --output | --hz | --event | --events | --toggle | --signal | --latency | --room-mb | --stacks-mb | --timeline-mb)
            [[ ${COMP_WORDS[at + 1]} == = ]] || ((++at))
            ;;
        = | :) ((++at)) ;;
        -*) ;;
        *) break ;;
        esac
    done
    COMPREPLY=()
    if ((at >= COMP_CWORD)) && _cprof_option "$1"; then
        return
    elif ((at <= COMP_CWORD)) && declare -F _command_offset >/dev/null; then
        _command_offset "$at"
    elif ((at == COMP_CWORD)) && [[ ${COMP_WORDS[at]} != */* ]]; then
        _cprof_offer -c -- "${COMP_WORDS[at]}"
    fi
}

complete -o default -F _cprof_option cprof-report
complete -o default -F _cprof_run cprof-run
