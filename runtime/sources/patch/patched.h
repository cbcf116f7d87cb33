/* patched.h: what is kept of an image once it has been patched. */
#pragma once
#include "base/system.h"
#include "cprof_format.h"
#include "sources/patch/area.h"
#include "unwind/stubs.h"

/* A stub that counts calls of one function, or the tail calls of one jump. */
struct probe {
    uintptr_t target; /* 0 for an import that the loader has yet to find. */
    const char *name; /* Of an import. */
    uintptr_t slot;   /* The word that leads to it. */
    uintptr_t called; /* What a direct call of it names: the function, or its PLT entry. */
    uintptr_t jump;   /* The address after the tail jump. */
    uintptr_t branch; /* The long branch that leads to it, from that jump or from an entry; or 0. */
    uintptr_t stub;
    uintptr_t onward; /* Where to go on once the call is counted; 0 if only the stub can. */
    uintptr_t heir;   /* The function in which this one's tail calls are lost sight of, or 0. */
    bool is_at_entry; /* Otherwise calls or a jump are sent to it. */
    cprof_ref stored_name;
    uint16_t stored_depth; /* The fork_depth of the file that has the name. */
    uint16_t flags;        /* cprof_call_flags */
};

struct patched {
    struct unwind_stubs stubs; /* First, so that the unwinder's pointer to it is one to this. */
    struct cprof_patched_module facts;
    enum { STAGE_ABSENT, STAGE_CHOSEN, STAGE_DONE } stage;
    /* The last in the profile. A child takes these, since it may be forked while `facts` change. */
    struct cprof_patched_module recorded;
    bool is_recorded;
    bool is_listed; /* By the loader. */
    bool was_idle;  /* None of its code could be running when it was chosen. */
    bool is_libc, takes_hot_sites;
    struct address_range extent, code;
    struct arena arena;
    struct area area;
    uintptr_t hot_stubs; /* Where those of the area start that were added later. */
    uint64_t *calls;     /* As in the survey, without those that were moved. */
    /* A probe's key is its index plus `first_key`. Those of functions come first, by address. */
    struct probe *probes;
    uint32_t probe_count, function_probes, first_key;
    uint64_t fingerprint; /* Of all that its keys' meanings depend on, besides its code. */
    /* One of its long branches that leads to a stub. If it no longer does, the image has been
     * loaded afresh. 0 if it is not patched. */
    uintptr_t witness;
    struct patched *next;
};

/* Held while any of these is changed after its code has begun to run. */
extern struct lock patched_lock;

/* The list only grows. A module that comes back has the entry that it had. */
struct patched *patched_first(void);
struct patched *patched_of(cprof_module_id module);
/* NULL without memory. */
struct patched *patched_add(cprof_module_id module);

/* Makes its stubs known, before any of them runs. */
void patched_publish(struct patched *image);
/* Frees what an image no longer needs, once it is unloaded or could not be patched. */
void patched_release(struct patched *image);

/* The image that this running stub belongs to. */
struct patched *patched_with_stub(uintptr_t address);

/* Writes `recorded` to the profile. */
void patched_record(const struct patched *image);

static inline struct probe *patched_probe(const struct patched *image, uint32_t key)
{
    return &image->probes[key - image->first_key];
}

static inline uint32_t patched_key(const struct patched *image, const struct probe *probe)
{
    return image->first_key + (uint32_t)(probe - image->probes);
}
