#include "sources/heap/peak.h"

#include "sources/heap/brief_lock.h"

/* With several threads the limit is this fraction above the peak. With one the peak is exact. */
enum { LAG_DIVISOR = 128 };

enum { CACHE_LINE = 64 };

/* The bytes held are the limit, less what is unlent, less every account's credit. */
struct bank {
    /* These two are read on every call, so they are kept apart from what borrowers write. */
    _Alignas(CACHE_LINE) uint64_t number;
    bool is_rising; /* Nothing has been freed since the limit moved. */
    _Alignas(CACHE_LINE) struct brief_lock lock;
    int64_t peak, limit, unlent;
    struct heap_account *listed; /* Those that may have credit. */
    uint32_t accounts;
    uint64_t *stored_number;
};

struct heap_account {
    _Alignas(CACHE_LINE) int64_t credit;
    struct bank *bank; /* A handler that forks returns, in the child, to work on the parent's. */
    bool is_listed;
    struct heap_account *next;
};

static struct bank *own_bank RESET_ON_FORK;

static void *take_cache_lines(size_t size)
{
    return (void *)round_up((uintptr_t)thread_part(size + CACHE_LINE), CACHE_LINE);
}

void peak_begin(uint64_t *stored)
{
    own_bank = take_cache_lines(sizeof *own_bank);
    if (own_bank)
        own_bank->stored_number = stored;
}

uint64_t peak_number(void)
{
    const struct bank *bank = load_relaxed(&own_bank);
    return bank ? __atomic_load_n(&bank->number, __ATOMIC_SEQ_CST) : 0;
}

/* NULL without memory. */
static struct heap_account *account_of(struct thread *thread)
{
    if (thread->heap)
        return thread->heap;
    struct bank *bank = load_relaxed(&own_bank);
    struct heap_account *account = bank ? take_cache_lines(sizeof *account) : NULL;
    if (account) {
        account->bank = bank;
        add_relaxed(&bank->accounts, 1);
        publish(&thread->heap, account);
    }
    return account;
}

static int64_t add_credit(struct heap_account *account, int64_t amount)
{
    return __atomic_add_fetch(&account->credit, amount, __ATOMIC_SEQ_CST);
}

/* This and the next three hold the lock. */
static void list(struct heap_account *account)
{
    if (account->is_listed)
        return;
    account->next = account->bank->listed;
    account->bank->listed = account;
    store_relaxed(&account->is_listed, true);
}

/* Calls in all credit, and looks for a new peak. A thread that frees from here on finds itself
 * unlisted and waits for the lock, so that its block is still its holder's at that peak. */
static void call_in(struct bank *bank)
{
    for (; bank->listed; bank->listed = bank->listed->next) {
        __atomic_store_n(&bank->listed->is_listed, false, __ATOMIC_SEQ_CST);
        bank->unlent += __atomic_exchange_n(&bank->listed->credit, 0, __ATOMIC_SEQ_CST);
    }
    if (bank->limit - bank->unlent <= bank->peak)
        return;
    bank->peak = bank->limit - bank->unlent;
    /* The file's comes first: a reader takes a holder of a later peak for one that is unchanged. */
    store_relaxed(bank->stored_number, bank->number + 1);
    __atomic_store_n(&bank->number, bank->number + 1, __ATOMIC_SEQ_CST);
}

static void raise_limit(struct bank *bank)
{
    const int64_t lag = load_relaxed(&bank->accounts) > 1 ? bank->peak / LAG_DIVISOR : 0;
    const int64_t rise = bank->peak + lag - bank->limit;
    bank->limit += rise;
    bank->unlent += rise;
    if (rise && lag)
        store_relaxed(&bank->is_rising, true);
}

static void borrow(struct heap_account *account)
{
    struct bank *bank = account->bank;
    list(account);
    bank->unlent += __atomic_exchange_n(&account->credit, 0, __ATOMIC_SEQ_CST);
    if (bank->unlent < 0) {
        call_in(bank);
        raise_limit(bank);
        list(account);
    }
    const int64_t loan = bank->unlent / 4;
    bank->unlent -= loan;
    add_credit(account, loan);
}

uint64_t peak_held_now(void)
{
    struct bank *bank = load_relaxed(&own_bank);
    if (!bank)
        return 0;
    /* The list can be walked without the lock too; the sum is then a little off. */
    const bool is_locked = brief_lock_acquire(&bank->lock);
    int64_t held = bank->limit - bank->unlent;
    uint32_t left = load_relaxed(&bank->accounts);
    for (const struct heap_account *each = bank->listed; each && left--; each = each->next)
        held -= load_relaxed(&each->credit);
    if (is_locked)
        brief_lock_release(&bank->lock);
    return held > 0 ? (uint64_t)held : 0;
}

void peak_allocated(struct thread *thread, uint64_t bytes)
{
    struct heap_account *account = account_of(thread);
    if (account && add_credit(account, -(int64_t)bytes) < 0 &&
        brief_lock_acquire(&account->bank->lock)) {
        borrow(account);
        brief_lock_release(&account->bank->lock);
    }
}

void peak_freeing(struct thread *thread, uint64_t bytes)
{
    struct heap_account *account = account_of(thread);
    if (!account)
        return;
    struct bank *bank = account->bank;
    /* The end of a steady rise is the likeliest peak, and cheap to catch exactly. */
    if (load_relaxed(&bank->is_rising) && brief_lock_acquire(&bank->lock)) {
        call_in(bank);
        store_relaxed(&bank->is_rising, false);
        brief_lock_release(&bank->lock);
    }
    add_credit(account, (int64_t)bytes);
    if (!__atomic_load_n(&account->is_listed, __ATOMIC_SEQ_CST) &&
        brief_lock_acquire(&bank->lock)) {
        list(account);
        brief_lock_release(&bank->lock);
    }
}
