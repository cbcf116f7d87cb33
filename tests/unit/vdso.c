/* The vDSO's functions have names under the kernel that ran them, and under no other. */
#include "object/object.h"
#include "support/loaded.h"
#include "support/synthetic.h"

#include <dlfcn.h>

enum { VDSO_MODULE = 3 };

#ifdef __aarch64__
#define CLOCK_SYMBOL "__kernel_clock_gettime"
#else
#define CLOCK_SYMBOL "__vdso_clock_gettime"
#endif

/* Has 5 samples at `function`, and 2 at the start of the image, where there is no symbol. */
static struct profile *sampled(struct cprof_module module, uintptr_t function)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    module.path = synthetic_text(&file, "vdso");
    synthetic_item(&file, CPROF_TAG_MODULE, &module, sizeof module);
    synthetic_sample(&file, (subject *)function,
                     (struct cprof_sample){.pc_module = VDSO_MODULE, .hits = 5});
    synthetic_sample(&file, (subject *)(uintptr_t)module.start,
                     (struct cprof_sample){.pc_module = VDSO_MODULE, .hits = 2});
    synthetic_save(&file, "made.out");
    return load((struct load_options){.paths = WORDS("made.out")});
}

static void check_unnamed(struct profile *profile)
{
    CHECK_EQUAL(profile->functions.count, 1);
    CHECK_EQUAL(hits_of(profile, function_of(profile, "[vdso]").self), 7);
    CHECK_EQUAL(profile->notes.count, 0);
    profile_free(profile);
}

static void check_named(struct profile *profile)
{
    CHECK_EQUAL(profile->functions.count, 2);
    CHECK_EQUAL(hits_of(profile, function_of(profile, CLOCK_SYMBOL).self), 5);
    CHECK_EQUAL(hits_of(profile, function_of(profile, "[vdso]").self), 2);
    CHECK_EQUAL(profile->notes.count, 0);
    profile_free(profile);
}

int main(void)
{
    struct cprof_module module = {
        .start = 1, .end = UINT64_MAX, .id = VDSO_MODULE, .flags = CPROF_MODULE_NO_FILE};
    check_unnamed(sampled(module, 2));

    /* The loader says where the function is, so that the reader is not its own witness. */
    void *handle = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void *function = handle ? dlsym(handle, CLOCK_SYMBOL) : NULL;
    Dl_info found;
    if (!function || !dladdr(function, &found))
        return unit_finish();
    struct object *vdso = object_of_own_vdso();
    if (!CHECK(vdso != NULL))
        return unit_finish();
    CHECK(!object_symbol_named(vdso, "clock_gettime"));
    const struct bytes id = object_elf(vdso)->build_id;
    module.bias = module.start = (uintptr_t)found.dli_fbase;
    check_unnamed(sampled(module, (uintptr_t)function));
    if (id.size && id.size <= CPROF_BUILD_ID_MAX) {
        module.build_id_size = (uint8_t)id.size;
        memcpy(module.build_id, id.data, id.size);
        check_named(sampled(module, (uintptr_t)function));
        module.build_id[id.size - 1] ^= 1;
        check_unnamed(sampled(module, (uintptr_t)function));
    }
    object_close(vdso);
    return unit_finish();
}
