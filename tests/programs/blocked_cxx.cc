// Waits for a std::mutex, through the standard library's headers.
#include "support/program.h"

#include <mutex>
#include <thread>

namespace store
{
std::mutex guard;
}

extern "C" COUNTED void updates()
{
    const std::lock_guard<std::mutex> held(store::guard); // It waits here.
    sleep_ms(100);                                        // So that main waits to join it.
}

int main()
{
    store::guard.lock();
    std::thread other(updates);
    sleep_ms(200);
    store::guard.unlock();
    other.join();
}
