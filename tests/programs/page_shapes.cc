// What is hard to show in a page: long names, two statics of one name, threads of one name, and
// two phases. Build it twice, once with -DSECOND_UNIT. An argument changes the order and the mix.
#include "support/program.h"
#include <pthread.h>

void call_other_namesake();

COUNTED static void namesake()
{
    void *volatile block = malloc(1024);
    free(block);
}

#ifdef SECOND_UNIT
COUNTED void call_other_namesake()
{
    for (int i = 0; i < 7; i++)
        namesake();
}
#else
namespace a_library_with_a_long_name::abi_version_3_11_2::detail
{
template <class First, class Second> struct pair_of {
};

template <class Input> struct lexer {
    COUNTED void scan_string(const Input &, const Input &)
    {
        burn_ms(120);
    }
    COUNTED void scan_number(const Input &, const Input &)
    {
        burn_ms(120);
    }
    COUNTED bool operator<(const lexer &) const
    {
        KEEP();
        return false;
    }
};
} // namespace a_library_with_a_long_name::abi_version_3_11_2::detail

using namespace a_library_with_a_long_name::abi_version_3_11_2::detail;

COUNTED static void *worker(void *size)
{
    void *volatile block = malloc(*static_cast<size_t *>(size)); // the worker's line
    free(block);
    sleep_ms(100);
    return nullptr;
}

int main(int argc, char **)
{
    using input = pair_of<pair_of<int, long>, pair_of<char, pair_of<float, double>>>;
    lexer<input> reader;
    size_t sizes[] = {4096, argc > 1 ? 24576U : 8192U};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        EXPECT(pthread_create(&threads[i], nullptr, worker, &sizes[i]) == 0);
    if (argc > 1)
        call_other_namesake();
    namesake();
    call_other_namesake();
    reader.scan_string({}, {});
    reader.scan_number({}, {});
    for (int i = 0; i < (argc > 1 ? 1782568 : 1000000); i++)
        EXPECT(!(reader < reader));
    for (pthread_t thread : threads)
        EXPECT(pthread_join(thread, nullptr) == 0);
    return 0;
}
#endif
