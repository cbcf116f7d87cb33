# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-plain-run gcc-O2-static gcc-O2-archive MUSL

program exec_routes
compile -DAFTER -o after_exec "$PROGRAMS/exec_routes.c"
routes='execve execv execvp execlp execle'
mode_has static || mode_has archive || routes="$routes execvpe fexecve"
for route in $routes; do
    echo "$route"
    profile CPROF_HZ=5000 ./exec_routes "$route"
    assert_between 'time before the exec' \
        "$(query events name=cpu unsampled_causes.signal-blocked)" 0.014 0.03
done
for signal in PROF RTMIN+2; do
    assert_status 0 launch CPROF_HZ=5000 CPROF_SIGNAL=$signal ./exec_routes syscall
done
profile ./exec_routes ignoring
assert_between 'time after an exec that failed' "$(figure after_failure total.cpu)" 0.02 0.06
