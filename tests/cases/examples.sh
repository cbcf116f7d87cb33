# shellcheck shell=sh
# Each example runs, and shows what its README says.

example() {
    mkdir "$1" && cd "$1" || return
    assert_status 0 env CPATH="$ROOT/include" LD_RUN_PATH="$BUILD/lib" CC="$CC -L$BUILD/lib" \
        sh "$ROOT/examples/$1/run.sh"
    readme=$ROOT/examples/$1/README.md
    report
}

# stated WHAT ACTUAL TEXT: the figure is right, and in the README.
stated() {
    assert_equal "$1" "$2" "$(echo "$3" | tr -d ,)"
    assert_contains "$readme" "$3"
}

(
    example thread-pool
    stated tables "$(figure build_crc_table calls)" 120,000
    stated headers "$(arc check_header crc32 calls)" 60,000
    assert_matches stdout '120,000.*build_crc_table'
    assert_between 'the body costs more' \
        "$(calculate "$(arc check_body crc32 total.cpu) - $(arc check_header crc32 total.cpu)")" 0.01 99
)
(
    example quadratic
    stated after "$(figure import_list call_seqs)" 1,815,101
    path='main > import_list > add_member > is_member > same_address'
    assert_contains stderr "$path"
    assert_contains "$readme" "$path"
    assert_matches stdout '\+1,809,100 .*new .*same_address'
    report baseline.cprof
    stated before "$(figure import_list call_seqs)" 4,001
)
(
    example one-request
    report --latency --blocked
    stated requests "$(figure handle_request latency.calls)" 1,000
    stated 'round trips' "$(figure query_price calls)" 500
    assert_between median "$(figure handle_request latency.p50)" 0 0.001
    assert_between 'slowest' "$(figure handle_request latency.max)" 0.04 100
    assert_between 'waiting for the lock' "$(query blocked object=prices_lock seconds :sum)" 0.1 100
)
(
    example cache
    stated churn "$(figure decode_photo self.heap-bytes)" 400,000,000
    stated 'at the peak' "$(figure decode_photo self.heap-peak)" 200,000
    stated kept "$(figure cache_insert self.heap-live)" 8,032,000
)
(
    example plugin
    assert_contains stdout blur.so
    assert_between 'cpu in blur' "$(query images 'path~*/blur.so' self.cpu)" 0.01 99
    if [ "$(query events name=page-faults available)" = true ]; then
        assert_between 'faults in mirror' \
            "$(percent "$(query images 'path~*/mirror.so' self.page-faults)" page-faults)" 40 100
    else
        skip_part 'perf_event_open is forbidden'
    fi
)
