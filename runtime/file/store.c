#include "file/store.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>

#include "base/system.h"
#include "file/extents.h"

enum { FIRST_RECORD_SIZE = 384, LARGEST_RECORD_SIZE = 16384, TEXT_RECORD_SIZE = 1024 };

static struct cprof_process no_process;
struct cprof_process *stored_process = &no_process;

static struct store {
    struct lock lock;
    struct cprof_file_header *header;
    const struct extent *extent;
    struct item_list text;
    bool exhausted;
} store;

void store_open(const struct text *path, bool may_replace, struct file_start *start)
{
    memcpy(start->header.magic, CPROF_MAGIC, CPROF_MAGIC_SIZE);
    start->header.version = CPROF_FORMAT_VERSION;
    start->header.used = round_up(sizeof *start, CPROF_RECORD_ALIGN);
    start->record =
        (struct cprof_record){.tag = CPROF_TAG_PROCESS,
                              .size = (uint32_t)(start->header.used - sizeof start->header),
                              .item_size = sizeof start->process,
                              .count = 1};
    store = (struct store){.text = ITEM_LIST(CPROF_TAG_TEXT, char)};
    store.extent = extents_open(path, may_replace, start);
    store.exhausted = !store.extent;
    stored_process = &no_process;
    if (store.extent) {
        struct file_start *stored = (struct file_start *)store.extent->bytes;
        store.header = &stored->header;
        stored_process = &stored->process;
    }
}

bool store_is_full(void)
{
    return load_relaxed(&store.exhausted);
}

void store_loss(enum cprof_loss loss, uint64_t count)
{
    add_relaxed(&stored_process->losses[loss], count);
}

static uint64_t room_left(void)
{
    return store.extent->offset + store.extent->size - store.header->used;
}

static struct cprof_record *append(struct cprof_record fields)
{
    const uint64_t offset = store.header->used;
    struct cprof_record *record =
        (struct cprof_record *)(store.extent->bytes + (offset - store.extent->offset));
    const uint32_t tag = fields.tag;
    fields.tag = CPROF_TAG_END;
    *record = fields;
    publish(&record->tag, tag);
    publish(&store.header->used, offset + fields.size);
    return record;
}

static void move_to(const struct extent *next)
{
    if (room_left())
        append((struct cprof_record){
            .tag = CPROF_TAG_PADDING, .size = (uint32_t)room_left(), .item_size = 1});
    store.extent = next;
}

static bool make_room(uint64_t size)
{
    if (store.exhausted)
        return false;
    if (size <= room_left())
        return true;
    const struct extent *next = extents_add(size);
    if (!next || !next->mapped)
        store_loss(CPROF_LOSS_FILE_GROWTH, 1);
    store.exhausted = !next; /* Or every new call would ask the kernel again. */
    if (next)
        move_to(next);
    return next != NULL;
}

/* Gives the list a record for `least` items, and up to `wanted` bytes if they are at hand. */
static bool start_record(struct item_list *list, uint64_t least, uint64_t wanted)
{
    const uint64_t header_size = sizeof(struct cprof_record);
    uint64_t size = header_size + least * list->item_size;
    if (!make_room(size))
        return false;
    if (size < header_size + wanted)
        size = header_size + wanted < room_left() ? header_size + wanted : room_left();
    list->capacity = (uint32_t)((size - header_size) / list->item_size);
    size = round_up(header_size + (uint64_t)list->capacity * list->item_size, CPROF_RECORD_ALIGN);
    list->first = (cprof_ref)((store.header->used + header_size) / CPROF_REF_UNIT);
    list->record = append((struct cprof_record){.tag = list->tag,
                                                .size = (uint32_t)size,
                                                .item_size = list->item_size,
                                                .thread = list->thread,
                                                .lane = list->lane});
    return true;
}

static void *next_item(const struct item_list *list, cprof_ref *ref)
{
    const uint32_t offset = list->record->count * list->item_size;
    if (ref)
        *ref = list->first + offset / CPROF_REF_UNIT;
    return (uint8_t *)(list->record + 1) + offset;
}

void *list_reserve(struct item_list *list, cprof_ref *ref)
{
    if (list->record && list->record->count < list->capacity)
        return next_item(list, ref);
    if (store_is_full())
        return NULL;
    const uint64_t doubled = list->record ? 2 * (uint64_t)list->record->size : FIRST_RECORD_SIZE;
    lock_acquire(&store.lock);
    const bool started =
        start_record(list, 1, doubled < LARGEST_RECORD_SIZE ? doubled : LARGEST_RECORD_SIZE);
    lock_release(&store.lock);
    return started ? next_item(list, ref) : NULL;
}

void list_commit(struct item_list *list)
{
    publish(&list->record->count, list->record->count + 1);
}

const void *store_item(cprof_ref ref)
{
    return extents_byte((uint64_t)ref * CPROF_REF_UNIT);
}

const struct cprof_record *store_table(struct item_list *list, size_t count)
{
    const uint64_t size = sizeof(struct cprof_record) + (uint64_t)count * list->item_size;
    lock_acquire(&store.lock);
    bool fits = !store.exhausted && size <= UINT32_MAX;
    if (fits && (size > room_left() || !extents_are_alike())) {
        const struct extent *next = extents_try_add(size);
        fits = next != NULL;
        if (next)
            move_to(next);
    }
    fits = fits && start_record(list, count, 0);
    if (fits)
        publish(&list->record->count, (uint32_t)count);
    lock_release(&store.lock);
    return fits ? list->record : NULL;
}

cprof_ref store_text(const char *bytes, size_t size)
{
    struct item_list *list = &store.text;
    const uint32_t padded = (uint32_t)round_up(size, CPROF_REF_UNIT);
    cprof_ref ref = 0;
    lock_acquire(&store.lock);
    if ((list->record && list->capacity - list->record->count >= padded) ||
        start_record(list, padded, TEXT_RECORD_SIZE)) {
        memcpy(next_item(list, &ref), bytes, size);
        publish(&list->record->count, list->record->count + padded);
    }
    lock_release(&store.lock);
    return ref;
}

cprof_ref store_string(const char *string)
{
    return store_text(string, strlen(string) + 1);
}

void store_flush(void)
{
    lock_acquire(&store.lock);
    /* Cleared first, since the header may be among what is written. */
    uint64_t *gaps = &stored_process->losses[CPROF_LOSS_FILE_GROWTH];
    const uint64_t before = __atomic_exchange_n(gaps, store.exhausted, __ATOMIC_RELAXED);
    if (!extents_flush())
        store_relaxed(gaps, before);
    lock_release(&store.lock);
}

static int write_snapshot(int file)
{
    const uint32_t state = CPROF_STATE_SNAPSHOT;
    const uint64_t gaps = store.exhausted;
    int result = extents_copy(file, store.header->used);
    if (result == 0)
        result =
            file_write_at(file, &state, sizeof state, offsetof(struct file_start, process.state));
    if (result == 0)
        result = file_write_at(file, &gaps, sizeof gaps,
                               offsetof(struct file_start, process.losses[CPROF_LOSS_FILE_GROWTH]));
    return result;
}

/* Beside it first: the old file stays if this fails, and may be mapped by another process. */
static int replace_with_snapshot(const char *path)
{
    static char draft_buffer[PATH_MAX];
    struct text draft = text_in(draft_buffer, sizeof draft_buffer);
    const int file = claim_draft(path, &draft);
    if (file < 0)
        return file;
    int result = write_snapshot(file);
    file_close(file);
    if (result == 0)
        result = (int)sys(SYS_renameat, AT_FDCWD, draft.start, AT_FDCWD, path);
    if (result != 0)
        sys(SYS_unlinkat, AT_FDCWD, draft.start, 0);
    return result;
}

int store_snapshot(const char *path)
{
    if (!store.header)
        return -ENOMEM;
    if (extents_are_at(path))
        return -EBUSY;
    lock_acquire(&store.lock);
    const int result = replace_with_snapshot(path);
    lock_release(&store.lock);
    return result;
}
