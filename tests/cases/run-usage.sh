# shellcheck shell=sh disable=SC2016
# cprof-run as a launcher: its options, the environment it makes, and its exit status.

# setting VARIABLE OPTIONS...: what the program sees.
setting() {
    _variable=$1
    shift
    cprof-run "$@" printenv "$_variable"
}

assert_equal hz "$(setting CPROF_HZ --hz ' 1000 ')" 1000
assert_equal 'hz with =' "$(setting CPROF_HZ --hz=0)" 0
assert_equal events "$(setting CPROF_EVENTS --events ' CPU , Heap,')" cpu,heap
assert_equal 'events add up' "$(CPROF_EVENTS=wall setting CPROF_EVENTS --event cpu --event heap)" cpu,heap
assert_equal period "$(setting CPROF_EVENTS --events 'Page-Faults : 10' 2>/dev/null)" page-faults:10
assert_equal toggle "$(setting CPROF_TOGGLE --toggle sigusr2)" USR2
assert_equal 'signal by number' "$(setting CPROF_SIGNAL --signal 26)" VTALRM
assert_equal 'real-time signal' "$(setting CPROF_SIGNAL --signal RTMAX-1)" 63
assert_equal room "$(setting CPROF_ROOM_MB --room-mb 8)" 8
assert_equal stacks "$(setting CPROF_STACKS_MB --stacks-mb 8)" 8
assert_equal lean "$(setting CPROF_LEAN --lean)" 1
assert_equal paused "$(setting CPROF_PAUSED --paused)" 1
assert_equal libcalls "$(setting CPROF_LIBCALLS --libcalls)" 1
assert_equal 'a variable without its option' "$(CPROF_HZ=7 setting CPROF_HZ)" 7

here=$(pwd -P)
assert_equal 'default output' "$(setting CPROF_OUTPUT)" "$here/cprof.out"
assert_equal 'relative output' "$(setting CPROF_OUTPUT -o 'a b.%p')" "$here/a b.%p"
assert_equal 'absolute output' "$(setting CPROF_OUTPUT "-o$here/x")" "$here/x"
assert_equal 'output in a variable' "$(PLACE=$here setting CPROF_OUTPUT -o '%q{PLACE}/x')" '%q{PLACE}/x'
mkdir '100%p'
assert_equal 'a percent sign' "$(cd '100%p' && setting CPROF_OUTPUT)" "$here/100%%p/cprof.out"
assert 'the profile is there' test -f '100%p/cprof.out'

setting CPROF_RUN >first
assert_matches first '^[0-9a-f]{16}$'
assert 'a fresh run id' test "$(setting CPROF_RUN)" != "$(cat first)"
ids() {
    cprof-run sh -c 'printenv CPROF_RUN; cd 100%p; cprof-run "$@" printenv CPROF_RUN' sh "$@" | uniq | wc -l
}
assert_equal 'run ids when nested' "$(ids)" 1
assert_equal 'run ids when nested with another output' "$(ids -o other)" 2

refused() {
    _words=$1
    shift
    assert_status 2 cprof-run "$@" touch started
    assert_contains stderr "$_words"
    assert 'the program is not started' test ! -e started
}
refused "--hz '-1': expected a whole number" --hz -1
refused "--hz '1e3'" --hz 1e3
refused "--stacks-mb '99999999999999999999'" --stacks-mb 99999999999999999999
refused "'cups' is not an event" --events cpu,cups
refused 'is not an event' --events ''
refused 'heap takes no period' --events heap:3
refused 'period of cycles' --events cycles:0
refused "--signal 'KILL'" --signal KILL
refused "--toggle 'RTMIN+99'" --toggle RTMIN+99
refused 'that is the sampling signal' --toggle prof
refused 'a % must begin' -o 'out.%z'
refused 'a % must begin' -o 'out.%q{RANK'
refused '--lean takes no value' --lean=0
refused "unknown option '--\\x1b[2J'" "$(printf -- '--\033[2J')"
assert_status 2 cprof-run --hz
assert_contains stderr '--hz needs a value'
assert_status 2 cprof-run --
assert_contains stderr 'no program'
assert_status 0 cprof-run --version
assert_matches stdout '^cprof-run [0-9]+\.'

# The program keeps its arguments, streams, process id, status and signals.
echo in | assert_status 7 cprof-run -- sh -c 'cat; echo "$1" >&2; exit 7' sh --hz
assert_equal stdout "$(cat stdout)" in
assert_equal stderr "$(cat stderr)" --hz
assert_equal 'process ids' "$(sh -c 'echo $$; exec cprof-run sh -c "echo \$\$"' | uniq | wc -l)" 1
assert_status 143 cprof-run sh -c 'kill -TERM $$'

echo 'echo "no #! $1"' >my-script
assert_status 126 cprof-run ./my-script
assert_contains stderr 'Permission denied'
assert_status 126 env PATH="$here:$PATH" cprof-run my-script
chmod +x my-script
assert_status 0 cprof-run ./my-script here
assert_contains stdout 'no #! here'
assert_status 127 cprof-run ./absent
assert_status 126 cprof-run ./100%p
assert_contains stderr 'Is a directory'
cp my-script only-here
assert_status 127 cprof-run only-here
assert_contains stderr 'use ./only-here'
printf '#!/bin/sh\r\ntrue\r\n' >my-script
assert_status 127 cprof-run ./my-script
assert_contains stderr 'carriage return'
printf '#!/no/such/shell\n' >my-script
assert_status 127 cprof-run ./my-script
assert_contains stderr 'cannot find its interpreter, /no/such/shell'
printf '\000\001binary' >my-script
assert_status 126 cprof-run ./my-script

cprof-run --help | grep -oE -e '--[a-z][a-z-]+' | sort -u >options
assert_between 'options in --help' "$(wc -l <options)" 12 99
while read -r option; do assert_contains "$ROOT/tools/run/cprof-run.1" "Fl ${option#-}"; done <options
