#include "file/store.h"

#include <string.h>

#include "base/descriptors.h"
#include "base/settings.h"
#include "file/disk.h"
#include "file/draft.h"
#include "file/extents.h"

enum { FIRST_RECORD_SIZE = 384, LARGEST_RECORD_SIZE = 16384, TEXT_RECORD_SIZE = 1024 };

static struct file_start no_start;
struct cprof_process *stored_process = &no_start.process;
struct cprof_writer *stored_writer = &no_start.writer;

static struct store {
    struct lock lock;
    struct cprof_file_header *header;
    const struct extent *extent;
    struct item_list text;
    bool exhausted;
} store;

_Thread_local uint64_t store_thread_bytes __attribute__((tls_model("initial-exec")));

void store_open(const struct text *path, bool may_replace, struct file_start *start)
{
    memcpy(start->header.magic, CPROF_MAGIC, CPROF_MAGIC_SIZE);
    start->header.version = CPROF_FORMAT_VERSION;
    start->header.used = sizeof *start;
    const uint32_t writer_offset = offsetof(struct file_start, writer_record);
    start->record = (struct cprof_record){.tag = CPROF_TAG_PROCESS,
                                          .size = writer_offset - (uint32_t)sizeof start->header,
                                          .item_size = sizeof start->process,
                                          .count = 1};
    start->writer_record = (struct cprof_record){.tag = CPROF_TAG_WRITER,
                                                 .size = (uint32_t)sizeof *start - writer_offset,
                                                 .item_size = sizeof start->writer,
                                                 .count = 1};
    writer_describe(&start->writer, start->process.pid);
    /* A sandbox that binds the parent binds its child. */
    start->writer.flags = stored_writer->flags & CPROF_FILTERED_SIGNALS;
    stored_writer = &no_start.writer;
    store = (struct store){.text = ITEM_LIST(CPROF_TAG_TEXT, char)};
    store.extent = extents_open(path, may_replace, start);
    store.exhausted = !store.extent;
    struct file_start *stored = store.extent ? (struct file_start *)store.extent->bytes : &no_start;
    store.header = store.extent ? &stored->header : NULL;
    stored_process = &stored->process;
    stored_writer = &stored->writer;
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
    store_thread_bytes += list->thread ? size : 0;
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
    if (store_is_full() || lock_is_mine(&store.lock))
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
    lock_acquire(&store.lock);
    if (room_left() >= FIRST_RECORD_SIZE) {
        const uint64_t at_hand = (room_left() - sizeof(struct cprof_record)) / list->item_size;
        count = at_hand < count ? at_hand : count;
    }
    const uint64_t size = sizeof(struct cprof_record) + (uint64_t)count * list->item_size;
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
    if (lock_is_mine(&store.lock))
        return 0;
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

void store_reserve_room(void)
{
    lock_acquire(&store.lock);
    extents_reserve_room(settings.room_bytes);
    lock_release(&store.lock);
}

bool store_release_room(void)
{
    lock_acquire(&store.lock);
    const bool is_gone = disk_release_room();
    lock_release(&store.lock);
    return is_gone;
}

void store_grow_ahead(uint64_t size)
{
    lock_acquire(&store.lock);
    /* Half will do, so that a second call costs nothing. */
    const struct extent *next =
        !store.exhausted && room_left() < size / 2 ? extents_try_add(size) : NULL;
    if (next)
        move_to(next);
    lock_release(&store.lock);
}

void store_flush(void)
{
    lock_acquire(&store.lock);
    disk_release_room();
    /* Cleared first, since the header may be among what is written. */
    uint64_t *gaps = &stored_process->losses[CPROF_LOSS_FILE_GROWTH];
    const uint64_t before = __atomic_exchange_n(gaps, store.exhausted, __ATOMIC_RELAXED);
    if (!extents_flush())
        store_relaxed(gaps, before);
    lock_release(&store.lock);
}

static long write_snapshot(int file)
{
    static struct file_start start;
    start = *(const struct file_start *)store.header;
    start.process.state = CPROF_STATE_SNAPSHOT;
    start.process.losses[CPROF_LOSS_FILE_GROWTH] = store.exhausted;
    start.writer.room.word = 0;
    const long result = extents_copy(file, start.header.used);
    return result ? result : file_write_at(file, &start, sizeof start, 0);
}

/* Beside it first: the old file stays if this fails, and may be mapped by another process. */
static long snapshot_through_draft(const char *path, bool named)
{
    struct draft draft;
    long result = draft_create(&draft, path, named);
    if (result != 0)
        return result;
    result = write_snapshot(draft.file);
    if (result == 0)
        result = draft_replace(&draft, path);
    draft_discard(&draft);
    file_close(draft.file);
    return result;
}

static long replace_with_snapshot(void *argument)
{
    const char *path = *(const char **)argument;
    return snapshot_through_draft(path, false) == 0 ? 0 : snapshot_through_draft(path, true);
}

int store_snapshot(const char *path)
{
    if (!store.header)
        return -ENOMEM;
    if (disk_is_at(path))
        return -EBUSY;
    lock_acquire(&store.lock);
    const long result = with_own_descriptors(replace_with_snapshot, (void *)&path);
    lock_release(&store.lock);
    return result == -EFILTERED ? -EPERM : (int)result;
}
