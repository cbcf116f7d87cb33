// Prints the functions that cprof-run asked the runtime to time.
#include <cstdio>
#include <cstdlib>

#define KEPT __attribute__((noinline, used))

static volatile int sink;

namespace db
{
struct Table {
    KEPT void put(int key)
    {
        sink = key;
    }
    KEPT void put(int key, long value)
    {
        sink = key + static_cast<int>(value);
    }
    KEPT bool operator<(const Table &) const
    {
        return sink == 7;
    }
};
} // namespace db

extern "C" KEPT void serve()
{
    sink = 3;
}

int main()
{
    std::puts(std::getenv("CPROF_LATENCY"));
}
