/* store.h: hands out the profile's records and items. Safe in any thread or signal handler. */
#pragma once
#include "base/text.h"
#include "file/writer.h"

/* The first two records. Never NULL: without a profile they are dummies. */
extern struct cprof_process *stored_process;
extern struct cprof_writer *stored_writer;

/* What the calling thread has taken for records that belong to a thread. */
extern _Thread_local uint64_t store_thread_bytes __attribute__((tls_model("initial-exec")));

/* Starts a profile, of a new process or a forked child. `start` gets the run that it joined. */
void store_open(const struct text *path, bool may_replace, struct file_start *start);
void store_flush(void);
/* Returns 0 or -errno. */
int store_snapshot(const char *path);

/* For a process that may be about to lose its file: see file/room.h. The second undoes it if
 * nothing was lost, and returns whether the room is gone. */
void store_reserve_room(void);
bool store_release_room(void);
/* For one that will not even be able to make mappings: grows the file now. */
void store_grow_ahead(uint64_t size);

/* Whether there is no more room, in the file or in memory. */
bool store_is_full(void);

void store_loss(enum cprof_loss loss, uint64_t count);

/* Each returns 0 if there is no room. `bytes` ends with a NUL. */
cprof_ref store_text(const char *bytes, size_t size);
cprof_ref store_string(const char *string);

/* Items of one kind, in records that grow as the list does. One writer at a time. */
struct item_list {
    uint32_t tag, item_size;
    cprof_ref thread;
    uint32_t lane;
    struct cprof_record *record;
    uint32_t capacity;
    cprof_ref first;
};

#define ITEM_LIST(record_tag, type)                                                                \
    ((struct item_list){.tag = (record_tag), .item_size = sizeof(type)})

/* The next item, or NULL. Readers see it once it is committed. `ref` may be NULL. */
void *list_reserve(struct item_list *list, cprof_ref *ref);
void list_commit(struct item_list *list);

/* The item that a reference leads to. Takes no lock. */
const void *store_item(cprof_ref ref);

/* A record of `count` zeroed items, all visible; or of fewer, to use up the end of an extent. It is
 * a luxury: where the file has no room for it, the result is NULL and nothing is lost. */
const struct cprof_record *store_table(struct item_list *list, size_t count);
