// Virtual calls, thunks, templates and exceptions, for comparison with callgrind.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{
struct Named {
    virtual ~Named() = default;
    virtual std::string name() const = 0;
};

struct Sized {
    virtual ~Sized() = default;
    virtual long size() const = 0;
};

template <int N> struct Box final : Named, Sized {
    std::string name() const override
    {
        return "box" + std::to_string(N);
    }
    __attribute__((noinline)) long size() const override
    {
        return static_cast<long>(name().size()) * N;
    }
};

__attribute__((noinline)) long checked(long value)
{
    const std::string text(40, 'x');
    if (value % 1000 == 0)
        throw std::out_of_range(text);
    return value;
}
} // namespace

int main()
{
    std::vector<std::unique_ptr<Sized>> boxes;
    std::map<long, long> seen;
    for (int i = 0; i < 9000; i++) {
        boxes.push_back(std::make_unique<Box<3>>());
        boxes.push_back(std::make_unique<Box<20>>());
    }
    long sum = 0;
    const std::function<void(long)> add = [&](long value) { seen[value % 500] += sum += value; };
    for (size_t i = 0; i < boxes.size(); i++) {
        try {
            add(checked(static_cast<long>(i)) * boxes[i]->size());
        } catch (const std::exception &) {
            sum++;
        }
    }
    std::vector<long> values;
    for (const auto &entry : seen)
        values.push_back(entry.second % 977);
    std::stable_sort(values.begin(), values.end());
    std::printf("%ld %ld\n", sum, values.front());
}
