# shellcheck shell=sh
# modes: cc-O1
# all-modes: gcc-O1-static

can_confine no-perf || finish

program sandbox_race
for _ in 1 2 3 4 5 6 7 8; do
    profile ./sandbox_race
    assert_equal calls "$(figure takes_snapshots calls)" 1
done
