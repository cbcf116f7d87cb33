# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg cc-O2-static EVERY LEAN

program random_calls
for seed in 1 2 3 ${ALL:+4 5 6 7 8 9 10}; do
    for jumps in 0 1; do
        echo "random_calls $seed $jumps"
        profile ./random_calls "$seed" "$jumps"
        assert_graph <graph.model
        assert_counts <counts.model
    done
done
