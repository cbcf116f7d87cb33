/* synthetic.h: writes process profiles by hand, about the functions of the test program itself. */
#pragma once
#include "base/memory.h"
#include "base/output.h"
#include "cprof_format.h"
#include "profile/files/format_2.h"

#include <link.h>
#include <stdio.h>

/* A function with a symbol, and code that no other shares. */
#define SUBJECT(name)                                                                              \
    __attribute__((noinline, used)) static void name(void)                                         \
    {                                                                                              \
        static volatile int calls;                                                                 \
        calls++;                                                                                   \
    }

enum { PERIOD_NS = 4000000, PROGRAM_MODULE = 1, RUNTIME_MODULE = 2 };

typedef void subject(void);

struct synthetic {
    struct output bytes;
    struct cprof_process process; /* Stored by synthetic_seal, so it can change until then. */
    cprof_ref thread;
    uint32_t lane, version;
};

/* One record for each item, as a reader must accept. */
static inline cprof_ref synthetic_item(struct synthetic *file, uint32_t tag, const void *item,
                                       size_t size)
{
    const size_t padding = (CPROF_RECORD_ALIGN - size % CPROF_RECORD_ALIGN) % CPROF_RECORD_ALIGN;
    const bool is_text = tag == CPROF_TAG_TEXT;
    const struct cprof_record record = {tag,
                                        (uint32_t)(sizeof record + size + padding),
                                        is_text ? 1 : (uint32_t)size,
                                        is_text ? (uint32_t)size : 1,
                                        file->thread,
                                        file->lane,
                                        0};
    put_bytes(&file->bytes, &record, sizeof record);
    const cprof_ref ref = (cprof_ref)(file->bytes.size / CPROF_REF_UNIT);
    put_bytes(&file->bytes, item, size);
    put_repeated(&file->bytes, 0, padding);
    return ref;
}

static inline cprof_ref synthetic_text(struct synthetic *file, const char *text)
{
    return synthetic_item(file, CPROF_TAG_TEXT, text, strlen(text) + 1);
}

static inline void synthetic_thread(struct synthetic *file, struct cprof_thread thread)
{
    file->thread = synthetic_item(file, CPROF_TAG_THREAD, &thread, sizeof thread);
}

static inline void synthetic_event(struct synthetic *file, struct cprof_event event)
{
    synthetic_item(file, CPROF_TAG_EVENT, &event, sizeof event);
}

static inline int synthetic_take_bias(struct dl_phdr_info *program, size_t size, void *bias)
{
    *(uint64_t *)bias = program->dlpi_addr;
    return size != 0;
}

/* A process that exited, with a main thread and the cpu event. */
static inline struct synthetic synthetic_start(uint32_t pid, uint64_t period)
{
    struct synthetic file = {.version = CPROF_FORMAT_VERSION,
                             .process = {.pid = pid,
                                         .state = CPROF_STATE_EXITED,
                                         .hooks = CPROF_HOOKS_INSTRUMENT,
                                         .start_ns = pid}};
    put_repeated(&file.bytes, 0, sizeof(struct cprof_file_header));
    synthetic_item(&file, CPROF_TAG_PROCESS, &file.process, sizeof file.process);
    struct cprof_module module = {.end = UINT64_MAX,
                                  .path = synthetic_text(&file, "/proc/self/exe"),
                                  .id = PROGRAM_MODULE,
                                  .flags = CPROF_MODULE_PROGRAM};
    dl_iterate_phdr(synthetic_take_bias, &module.bias);
    synthetic_item(&file, CPROF_TAG_MODULE, &module, sizeof module);
    module = (struct cprof_module){.path = synthetic_text(&file, "libcprof.so.1"),
                                   .id = RUNTIME_MODULE,
                                   .flags = CPROF_MODULE_RUNTIME | CPROF_MODULE_NO_FILE};
    synthetic_item(&file, CPROF_TAG_MODULE, &module, sizeof module);
    synthetic_event(&file, (struct cprof_event){CPROF_EVENT_CPU, 0, period});
    synthetic_thread(&file, (struct cprof_thread){.tid = pid, .name = "main"});
    return file;
}

/* In format 2, later arcs have lower addresses, as later mappings do. */
static inline uint64_t synthetic_address(cprof_ref arc)
{
    return 0x7f0000000000 - (uint64_t)arc * CPROF_REF_UNIT;
}

static inline void synthetic_slot(struct synthetic *file, cprof_ref arc, uint64_t calls,
                                  int64_t seqs)
{
    const struct format_2_slot slot = {{arc ? synthetic_address(arc) : 0, calls, seqs}, 0};
    synthetic_item(file, CPROF_TAG_SLOT, &slot, sizeof slot);
}

static inline cprof_ref synthetic_arc(struct synthetic *file, cprof_ref caller, subject *callee,
                                      uint64_t calls, int64_t seqs, uint16_t flags)
{
#define BOTH_FORMATS                                                                               \
    .pc = (uintptr_t)callee + 1, .callee = (uintptr_t)callee, .caller = caller, .flags = flags,    \
    .pc_module = PROGRAM_MODULE, .callee_module = PROGRAM_MODULE
    const cprof_ref next =
        (cprof_ref)((file->bytes.size + sizeof(struct cprof_record)) / CPROF_REF_UNIT);
    const struct format_2_arc old = {.tally = {synthetic_address(next), calls, seqs}, BOTH_FORMATS};
    const struct cprof_arc arc = {.calls = calls, .seqs = seqs, .self = next, BOTH_FORMATS};
    return file->version == FORMAT_2 ? synthetic_item(file, CPROF_TAG_ARC, &old, sizeof old)
                                     : synthetic_item(file, CPROF_TAG_ARC, &arc, sizeof arc);
}

static inline cprof_ref synthetic_node(struct synthetic *file, cprof_ref parent, cprof_ref arc)
{
    const struct cprof_node node = {parent, arc};
    return synthetic_item(file, CPROF_TAG_NODE, &node, sizeof node);
}

/* Fills in the program's module and the default period where they are 0. */
static inline void synthetic_sample(struct synthetic *file, subject *code,
                                    struct cprof_sample sample)
{
    sample.pc = (uintptr_t)code;
    sample.pc_module = sample.pc_module ? sample.pc_module : PROGRAM_MODULE;
    sample.value = sample.value ? sample.value : sample.hits * PERIOD_NS;
    synthetic_item(file, CPROF_TAG_SAMPLE, &sample, sizeof sample);
}

/* Completes the header. Each process is a run of its own. */
static inline void synthetic_seal(struct synthetic *file)
{
    struct cprof_file_header header = {
        .version = file->version, .run_id = file->process.pid, .used = file->bytes.size};
    memcpy(header.magic, CPROF_MAGIC, sizeof header.magic);
    memcpy(file->bytes.bytes, &header, sizeof header);
    memcpy(file->bytes.bytes + sizeof header + sizeof(struct cprof_record), &file->process,
           sizeof file->process);
}

static inline void save_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "wb");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream) != 0)
        abort();
}

/* Also frees it. */
static inline void synthetic_save(struct synthetic *file, const char *path)
{
    synthetic_seal(file);
    save_bytes(path, file->bytes.bytes, file->bytes.size);
    output_free(&file->bytes);
}
