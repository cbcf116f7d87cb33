# shellcheck shell=sh
# The views of exact counts, and the flags that choose their rows.

program two_callers
profile CPROF_HZ=0 ./two_callers

# rows COLUMNS OPTIONS...: those columns of the CSV, by heading, all on one line.
rows() {
    _columns=$1
    shift
    cprof-report --format csv "$@" 2>/dev/null | tr -d '\r' | awk -F , -v wanted="$_columns" '
        NR == 1 { for (i = 1; i <= NF; i++) place[$i] = i; count = split(wanted, names); next }
        { for (i = 1; i <= count; i++)
              printf "%s%s", (i > 1 ? ":" : NR > 2 ? " " : ""), $place[names[i]] }'
}

# headings OPTIONS...: which views the text has.
headings() {
    cprof-report "$@" | grep -E '^(Flat profile|Call graph|Lines|Threads)' | cut -c 1-4 | tr '\n' ' '
}

assert_equal 'flat' "$(rows name,calls,call_seqs --sort seqs)" \
    'main:1:1066 leaf:1061:1061 left:1:1002 right:3:63'
assert_equal '--sort name' "$(rows name --sort NAME)" 'leaf left main right'
assert_equal '--sort first' "$(rows name --sort first)" 'main left leaf right'
assert_equal '--top' "$(rows name --sort calls --top 2)" 'leaf right'
assert_equal '--function' "$(rows name --sort name --function 'le*' --function main)" 'leaf left main'
assert_equal 'arcs' "$(rows caller,callee,calls --call-graph --function leaf)" \
    'right:leaf:60 left:leaf:1001'
assert_equal 'sites' "$(rows line,calls --call-sites --function left | cut -d ' ' -f 2-)" '9:1 11:1000'
assert_equal 'threads' "$(rows name,calls --threads)" two_callers:1066

assert_equal '-pNAME' "$(rows name -pleft -pright --sort name)" 'left right'
assert_equal '-pFILE:NAME' "$(rows name --flat-profile=two_callers.c:left)" left
assert_equal '-PNAME before --top' "$(rows name -Pleaf --sort calls --top 1)" right
assert_equal '-qNAME' "$(cprof-report -b -qright | awk '/^\[/ { print $(NF - 1) }' | sort | xargs)" \
    'leaf right'
assert_equal '-QNAME' "$(cprof-report -b -Qleaf | grep -c '^\[')" 3
assert_equal '-z' "$(rows name -z --function extra)" extra
assert_equal 'default' "$(headings)" 'Flat '
assert_equal '-q -p' "$(headings -q -p)" 'Flat Call '
assert_equal '-P' "$(headings -P)" 'Call '
assert_equal '-Q' "$(headings --no-graph)" 'Flat '
assert_equal '-l' "$(headings -l)" 'Call Line '
cprof-report -lq >text
assert_matches text ' 1,001 +1,001 +leaf \[[0-9]\]$'
assert_matches text ' 1,000 +at two_callers.c:11$'
assert_matches text ' 1 +1,002 +left \[[0-9]\] at two_callers.c:22$'
cprof-report -Aleft >text
assert_contains text 'for (volatile int i'

cprof-report >text
assert_matches text '^Command +\./two_callers$'
assert_matches text '^Run .* wall, .* CPU, 1 thread, finished$'
assert_matches text '^Calls +1,066, counted by instrument-functions$'
assert_matches text '^call_seqs +Calls made'
assert_lacks text "$(printf '\033')"
cprof-report -b --function absent >text
assert_contains text 'No function matches'
cprof-report -b --top 1 >text
assert_contains text '(3 more not shown'
assert_lacks text 'Calls made'
cprof-report --color=always >text
assert_contains text "$(printf '\033')[1m"

cprof-report --dump >text
assert_matches text ' arc +caller=[0-9]+ .* calls=1 seqs=1002 '
assert_matches text ' process +pid=.* command="./two_callers"'

# A filter leaves no reference dangling.
report --function left
assert_equal 'arcs among one function' "$(query arcs :count)" 0
report --function left --call-graph --call-sites
assert_equal 'neighbours' "$(query other_functions name | sort | xargs)" 'leaf main'
assert_equal 'sites' "$(query arcs calls=1001 sites line,calls | xargs)" '9 1 11 1000'

cprof-report -o base.cprof
profile CPROF_HZ=0 ./two_callers 100
assert_equal 'changes' "$(rows name,calls_change,call_seqs_change,status --diff base.cprof --top 2)" \
    'extra:100:100:new main:0:100:'
assert_status 3 cprof-report --diff base.cprof --fail-above 9
assert_contains stdout 'calls: 1,066 -> 1,166, +9.38%'
assert_status 0 cprof-report --diff base.cprof --fail-above 9.5%
assert_status 1 cprof-report --diff base.cprof --fail-above 1 --function absent
assert_equal 'vanished' "$(rows calls_change,status base.cprof --diff cprof.out --function extra)" \
    -100:vanished
report --diff base.cprof
assert_equal 'base' "$(query summary.base.calls) $(figure main base.call_seqs) $(figure extra base)" \
    '1066 1066 null'

# What nothing measured is not shown as if it had been.
cprof-report --overhead >text
assert_contains text 'their cost is unknown'
assert_lacks text ' 0 s'
compile -o plain "$PROGRAMS/hostile_names.c"
cprof-run --no-unwind ./plain name
report --tree
assert_equal 'totals without stacks' "$(query tree total.cpu | sort -u)" null
