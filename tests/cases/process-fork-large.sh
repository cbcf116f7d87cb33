# shellcheck shell=sh
# all-modes: cc-O2 cc-O2-static
# seconds: 600

available_kb=$(awk '/^MemAvailable/ { print $2 }' /proc/meminfo)
limit_bytes=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || echo max)
[ "$limit_bytes" = max ] || [ "$limit_bytes" -gt 10000000000 ] || available_kb=0
[ "$available_kb" -gt 10000000 ] || skip 'less than 10 GB of memory is free'

program fork_large
profile ./fork_large
assert_equal calls "$(arc main in_child calls)" 3
