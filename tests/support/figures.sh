# shellcheck shell=sh
# A profile's figures by name, read from the file report.json.

# report [OPTIONS] [PROFILE...]: writes report.json.
report() {
    cprof-report --format json "$@" >report.json
}

# query STEP...: see json.c.
query() {
    json report.json "$@"
}

# figure FUNCTION FIELD: such as `figure fib calls` or `figure fib total.cpu`.
figure() {
    query functions "name=$1" "$2"
}

# arc CALLER CALLEE FIELD: a thread's first function has the caller `-`.
arc() {
    if [ "$1" = - ]; then _caller=null; else _caller=$(figure "$1" id); fi
    query arcs "caller=$_caller" "callee=$(figure "$2" id)" "$3"
}

# graph [FIELDS]: a sorted line `CALLER CALLEE CALLS CALL_SEQS` for each arc with counted calls.
graph() {
    { query functions id,name && echo && query arcs calls!=null calls!=0 \
        "caller,callee,${1:-calls,call_seqs}"; } | awk -F '\t' '
        NF == 0 { name["null"] = "-"; in_arcs = 1; next }
        !in_arcs { name[$1] = $2; next }
        { $1 = name[$1]; $2 = name[$2]; print }' | sort
}

# counts [FIELDS]: a sorted line `FUNCTION CALLS CALL_SEQS` for each function with counted calls.
counts() {
    query functions calls!=null calls!=0 "name,${1:-calls,call_seqs}" | tr '\t' ' ' | sort
}

# percent VALUE [EVENT]: of the event's samples less its overhead.
percent() {
    set -- "$1" "$(query events "name=${2:-cpu}" total)" "$(query events "name=${2:-cpu}" overhead)"
    calculate "100 * ($1) / ($2 - $3)"
}

# assert_graph: the whole of `graph` is as the standard input has it. CPROF_LEAN records no
# call_seqs, and names the code without hooks that called a thread's first function.
assert_graph() {
    if mode_has lean; then
        cut -d ' ' -f 1-3 | sort >graph.expected
        counts calls >counts.actual
        graph calls | awk 'NR == FNR { counted[$1]; next } !($1 in counted) { $1 = "-" } 1' \
            counts.actual - | sort >graph.actual
    else
        sort >graph.expected
        graph >graph.actual
    fi
    assert_same graph.expected graph.actual
}

# assert_counts [FIELDS]: likewise for `counts`.
assert_counts() {
    if mode_has lean; then set -- calls; fi
    if [ "${1:-}" = calls ]; then cut -d ' ' -f 1-2; else cat; fi | sort >counts.expected
    counts "$@" >counts.actual
    assert_same counts.expected counts.actual
}

# assert_note CODE-GLOB
assert_note() {
    assert_between "notes like $1 among: $(query notes code | tr '\n' ' ')" \
        "$(query notes "code~$1" :count)" 1 1000
}

# assert_warning TEXT: the file stderr is one line from cprof, which has the text.
assert_warning() {
    assert_equal "lines in: $(cat stderr)" "$(grep -c '' stderr)" 1
    assert_matches stderr '^cprof: '
    assert_contains stderr "$1"
}
