# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg clang-O2 gcc-O2-fentry gcc-O2-static PORTABLE AARCH64
# Recursion is found whenever the last arc of a cycle comes, however busy the others already are.

check() {
    echo "growing_graph $*"
    profile ./growing_graph "$@"
    assert_graph <graph.model
    assert_counts <counts.model
}

program growing_graph
for seed in 1 2 ${ALL:+3 4 5 6 7 8}; do
    check "$seed" 10 30
    check "$seed" 40 10
    check "$seed" 128 8
done

echo 'So many arcs come before the first cycle that the search for one gives up.'
check 1 128 1 6000
