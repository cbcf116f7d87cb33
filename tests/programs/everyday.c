/* Ordinary things that bring a program inside the loader or the end of a thread. The argument
 * chooses one. */
#include "support/process.h"
#include "support/threading.h"

#include <dlfcn.h>
#include <iconv.h>
#include <locale.h>
#include <ucontext.h>

static volatile bool stop;
static pthread_key_t key;
static ucontext_t contexts[2];

COUNTED static void probe(void)
{
    EXPECT(dlclose(dlopen("libm.so.6", RTLD_NOW)) == 0);
}

COUNTED static void *keep_probing(void *unused)
{
    while (!stop)
        probe();
    return unused;
}

COUNTED static void forks_during_dlclose(void)
{
    pthread_t thread;
    EXPECT(dlopen("libm.so.6", RTLD_NOW) && pthread_create(&thread, NULL, keep_probing, NULL) == 0);
    for (int i = 0; i < 20; i++) {
        sleep_ms(1);
        if (fork() == 0) {
            alarm(20);
            probe();
            _exit(0);
        }
    }
    stop = true;
    for (int status; wait(&status) > 0;)
        EXPECT(status == 0);
    EXPECT(pthread_join(thread, NULL) == 0);
}

COUNTED static void converts(void)
{
    setlocale(LC_ALL, "C.UTF-8");
    iconv_t converter = iconv_open("UTF-16", "UTF-8");
    if (converter != (iconv_t)-1) /* A small system may have none. */
        EXPECT(iconv_close(converter) == 0);
}

COUNTED static void destructor(void *unused)
{
    (void)unused;
    burn_ms(100);
}

COUNTED static void *leaves_a_key(void *unused)
{
    EXPECT(pthread_key_create(&key, destructor) == 0 && pthread_setspecific(key, &key) == 0);
    return unused;
}

COUNTED static void switches_back(void)
{
    while (!stop)
        swapcontext(&contexts[1], &contexts[0]);
}

COUNTED static void switches(void)
{
    static char stack[1 << 16];
    EXPECT(getcontext(&contexts[1]) == 0);
    contexts[1].uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&contexts[1], switches_back, 0);
    for (struct cpu_deadline end = cpu_deadline_in(200); !has_passed(&end);)
        swapcontext(&contexts[0], &contexts[1]);
}

/* The first plugin is bound lazily, and the second at once. */
COUNTED static void opens_plugins(void)
{
    for (int i = 0; i < 2; i++) {
        void *plugin = dlopen(i ? "./now.so" : "./lazy.so", i ? RTLD_NOW : RTLD_LAZY);
        call_times((void (*)(void))(uintptr_t)dlsym(plugin, "root"), i ? 10 : 1000);
    }
}

int main(int argc, char **argv)
{
    if (has_argument(argc, argv, "forks"))
        forks_during_dlclose();
    if (has_argument(argc, argv, "converts"))
        converts();
    if (has_argument(argc, argv, "destructor"))
        run_threads(1, leaves_a_key);
    if (has_argument(argc, argv, "switches"))
        switches();
    if (has_argument(argc, argv, "plugins"))
        opens_plugins();
    return 0;
}
