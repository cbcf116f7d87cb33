// containers.cc: std::sort and std::map over a small class. Usage: containers RECORDS.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

struct Record {
    std::uint32_t key, weight;

    bool operator<(const Record &other) const
    {
        return key < other.key;
    }
};

using Totals = std::map<std::uint32_t, std::uint64_t>;

__attribute__((noinline)) Record make_record(std::uint64_t &state)
{
    state = state * 48271 % 2147483647;
    return {static_cast<std::uint32_t>(state), static_cast<std::uint32_t>(state % 100)};
}

__attribute__((noinline)) void add_record(Totals &totals, const Record &record)
{
    totals[record.key % 20011] += record.weight;
}

int main(int argc, char **argv)
{
    std::vector<Record> records;
    std::uint64_t state = 1;
    for (long left = argc == 2 ? std::atol(argv[1]) : 0; left > 0; left--)
        records.push_back(make_record(state));
    std::sort(records.begin(), records.end());
    Totals totals;
    for (const Record &record : records)
        add_record(totals, record);
    std::printf("%zu %d\n", totals.size(), std::is_sorted(records.begin(), records.end()));
}
