#include "sources/patch/choice.h"

#include <string.h>
#include <sys/auxv.h>

#include "base/glob.h"
#include "base/own_code.h"
#include "base/settings.h"
#include "base/system.h"
#include "base/text.h"
#include "modules/linkage.h"
#include "modules/modules.h"
#include "modules/program.h"
#include "sources/patch/survey.h"
#include "unwind/tables.h"

static bool image_defines(const struct dl_phdr_info *image, const char *name)
{
    struct linkage linkage;
    return linkage_read(image, &linkage) && linkage_definition(&linkage, name);
}

static bool relocates(const struct linkage *linkage, struct relocations table, const char *name)
{
    for (size_t i = 0; table.items && i < table.count; i++) {
        const size_t index = ELF64_R_SYM(table.items[i].r_info);
        const char *found = index ? linkage->names + linkage->symbols[index].st_name : "";
        if (*found == *name && strcmp(found, name) == 0)
            return true;
    }
    return false;
}

bool image_needs(const struct dl_phdr_info *image, const char *name)
{
    struct linkage linkage;
    return linkage_read(image, &linkage) &&
           (relocates(&linkage, linkage.calls, name) || relocates(&linkage, linkage.data, name));
}

bool image_announces_itself(const struct dl_phdr_info *image)
{
    struct linkage linkage;
    if (!linkage_read(image, &linkage) || !image_needs(image, "__gmon_start__"))
        return false;
    /* The usual _init makes that call. One given with -Wl,-init does not, and has an unwind table.
     */
    const struct unwind_tables *tables =
        linkage.init ? unwind_tables_of(module_at(linkage.init)) : NULL;
    struct eh_fde fde;
    return !tables || !tables_find(tables, linkage.init, &fde);
}

bool image_is_off_limits(const struct dl_phdr_info *image)
{
    const struct address_range extent = image_extent(image);
    return image_defines(image, "_dl_debug_state") || range_has(extent, getauxval(AT_BASE)) ||
           range_has(extent, getauxval(AT_SYSINFO_EHDR)) ||
           (RUNTIME_IS_SHARED && range_has(extent, own_code().start));
}

bool image_is_libc(const struct dl_phdr_info *image)
{
    return image_defines(image, "__libc_start_main");
}

static bool has_hooks(const struct dl_phdr_info *image)
{
    static const char *const hooks[] = {"__cyg_profile_func_enter", "mcount", "_mcount",
                                        "__fentry__"};
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        if (image_needs(image, hooks[i]))
            return true;
    return false;
}

bool image_minds_its_code(const struct dl_phdr_info *image)
{
    static const char *const signs[] = {
        "_cgo_topofstack",               /* Go */
        "__go_go",                       /* gccgo */
        "JNI_CreateJavaVM",              /* Java */
        "_ZN2v87Isolate10GetCurrentEv",  /* V8 */
        "JSEvaluateScript",              /* JavaScriptCore */
        "_Z18JS_ShutDownv",              /* SpiderMonkey */
        "mono_jit_init",                 /* Mono */
        "coreclr_initialize",            /* .NET */
        "luaJIT_setmode",                /* LuaJIT */
        "pypy_setup_home",               /* PyPy */
        "__sanitizer_print_stack_trace", /* The sanitizers */
        "BORINGSSL_integrity_test",      /* It takes a checksum of its code. */
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (image_defines(image, signs[i]))
            return true;
    for (size_t i = 0; i < image->dlpi_phnum; i++)
        if (image->dlpi_phdr[i].p_type == PT_LOAD && image->dlpi_phdr[i].p_flags & PF_X &&
            (image->dlpi_phdr[i].p_flags & (PF_R | PF_W)) != PF_R)
            return true;
    return false;
}

/* A pattern matches a file's name, with or without ".so" and what follows; or with a slash, a path.
 */
static bool matches(struct span pattern, const char *path)
{
    char buffer[sizeof settings.count + sizeof ".so*"];
    struct text glob = text_in(buffer, sizeof buffer);
    text_add_span(&glob, pattern);
    const char *name = path_name(buffer) == buffer ? path_name(path) : path;
    if (glob_matches(buffer, name))
        return true;
    text_add(&glob, ".so*");
    return glob_matches(buffer, name);
}

static bool setting_names(const char *path)
{
    for (struct span rest = span_of(settings.count); rest.length;)
        if (matches(span_trim(span_split(&rest, ',')), path))
            return true;
    return false;
}

bool choice_is_all(void)
{
    for (struct span rest = span_of(settings.count); rest.length;)
        if (span_is(span_trim(span_split(&rest, ',')), "1"))
            return true;
    return false;
}

enum cprof_patch_state choice_for(const struct dl_phdr_info *image)
{
    const char *path = image->dlpi_name && image->dlpi_name[0] ? image->dlpi_name : program_path();
    /* The mathematical functions are the C library's too, and are best known by their imports'
     * names. */
    const bool is_c_library =
        image_is_libc(image) || matches(span_of("libm"), path) || matches(span_of("libmvec"), path);
    if (image_is_off_limits(image) || (!setting_names(path) && (is_c_library || !choice_is_all())))
        return CPROF_PATCH_NOT_CHOSEN;
    if (image_minds_its_code(image))
        return CPROF_PATCH_DECLINED;
    return has_hooks(image) ? CPROF_PATCH_HAS_HOOKS : CPROF_PATCH_COUNTED;
}
