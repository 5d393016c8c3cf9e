#include "checkpointer.h"

#include "daemon/store/reserve.h"
#include "daemon/store/wal.h"

#include <assert.h>

/* On a full disk, the reserve must cover what the log holds and the database does not. */
#define COPIES_PER_RESERVE 3

/* A busy log mostly holds the same few pages, again and again. A longer one takes longer to empty.
 */
#define ROOMY_LOG_BYTES ((size_t)10 << 20)

#define PAUSE_MS_MIN 8
#define LOG_BYTES_MAX ((size_t)1 << 30)
#define WIPE_WITHIN_MS 60000
#define RETRY_FIRST_MS 20
#define RETRY_PATIENTLY_MS 160
#define RETRY_LONGEST_MS 2000

static uint64_t now_of(const struct checkpointer *checkpointer) {
    return uv_now(checkpointer->retry.loop);
}

static enum step with_room(struct store *store, enum step (*checkpoint)(struct database *)) {
    struct database *database = store_borrow(store, NULL);
    if (!database)
        return STEP_FAILED;
    enum step step = checkpoint(database);
    if (step == STEP_FAILED) {
        reserve_release(store->reserve_path);
        step = checkpoint(database);
    }
    store_give_back(store, database);
    return step;
}

static void copy(void *context) {
    struct checkpointer *checkpointer = context;
    checkpointer->result = with_room(checkpointer->store, wal_copy);
}

static void empty(void *context) {
    struct checkpointer *checkpointer = context;
    struct store *store = checkpointer->store;
    checkpointer->result = with_room(store, wal_empty);
    if (checkpointer->result == STEP_DONE)
        reserve_fill(store->reserve_path, store->reserve_size);
}

static void retry(uv_timer_t *timer) {
    checkpointer_start(timer->data);
}

static void end_round(struct checkpointer *checkpointer, bool go_on) {
    checkpointer->running = false;
    bool unserved = checkpointer->tried && !checkpointer->served;
    /* The daemon's own reads are short, so they are worth waiting for. A backup is not. */
    bool patient = checkpointer->result == STEP_MORE && !checkpointer->store->stopping &&
                   checkpointer->retry_ms <= RETRY_PATIENTLY_MS;
    void (*tried)(void *) = unserved || patient ? NULL : TAKE(checkpointer->tried);
    checkpointer->served = false;

    if (go_on || unserved) {
        checkpointer_start(checkpointer);
    } else if (checkpointer->result != STEP_DONE) {
        uv_timer_start(&checkpointer->retry, retry, checkpointer->retry_ms, 0);
        if (checkpointer->retry_ms < RETRY_LONGEST_MS)
            checkpointer->retry_ms *= 2;
    }
    if (tried)
        tried(checkpointer->context);
}

static void emptied(void *context) {
    struct checkpointer *checkpointer = context;
    if (checkpointer->result == STEP_DONE) {
        checkpointer->log_bytes = checkpointer->log_bytes_at_copy =
            checkpointer->log_bytes_at_look = 0;
        checkpointer->wipe_due = 0;
        checkpointer->retry_ms = RETRY_FIRST_MS;
    }
    write_lock_release(checkpointer->lock);
    end_round(checkpointer, false);
}

/* Under commits that never let up, a longer log is worth a longer pause: 1 ms for each MiB. */
static bool may_pause_writers(const struct checkpointer *checkpointer) {
    if (!checkpointer->committed_since_copy || checkpointer->log_bytes >= LOG_BYTES_MAX)
        return true;
    if (checkpointer->wipe_due && now_of(checkpointer) >= checkpointer->wipe_due)
        return true;
    return checkpointer->copy_ms <= PAUSE_MS_MIN ||
           checkpointer->copy_ms <= checkpointer->log_bytes >> 20;
}

static void granted(void *context) {
    struct checkpointer *checkpointer = context;
    if (!may_pause_writers(checkpointer)) {
        write_lock_release(checkpointer->lock);
        end_round(checkpointer, true);
        return;
    }
    checkpointer->job = (struct job){.run = empty, .done = emptied, .context = checkpointer};
    job_start(checkpointer->retry.loop, &checkpointer->job);
}

static void copied(void *context) {
    struct checkpointer *checkpointer = context;
    if (checkpointer->result != STEP_DONE) {
        end_round(checkpointer, false);
        return;
    }
    if (checkpointer->copy_started)
        checkpointer->copy_ms = now_of(checkpointer) - checkpointer->copy_started;
    write_lock_claim(checkpointer->lock, &checkpointer->claim);
}

void checkpointer_start(struct checkpointer *checkpointer) {
    if (checkpointer->running)
        return;
    if (checkpointer->store->stopping) { /* closing the store does the rest */
        if (checkpointer->tried)
            TAKE(checkpointer->tried)(checkpointer->context);
        return;
    }
    uv_timer_stop(&checkpointer->retry);
    checkpointer->running = true;
    checkpointer->served = checkpointer->tried != NULL;
    /* A copy with nothing new syncs nothing, and says nothing about the disk. */
    checkpointer->copy_started = checkpointer->committed_since_copy ? now_of(checkpointer) : 0;
    checkpointer->committed_since_copy = false;
    checkpointer->log_bytes_at_copy = checkpointer->log_bytes;
    checkpointer->job = (struct job){.run = copy, .done = copied, .context = checkpointer};
    job_start(checkpointer->retry.loop, &checkpointer->job);
}

/* Each copy costs some commit a pause, so it is put off while the disk has room. */
static bool must_copy(struct checkpointer *checkpointer) {
    struct store *store = checkpointer->store;
    size_t allowed = store->reserve_size / COPIES_PER_RESERVE;
    size_t uncopied = store->log_bytes - checkpointer->log_bytes_at_copy;
    if (uncopied < allowed || store->log_bytes - checkpointer->log_bytes_at_look < allowed / 4)
        return false;
    checkpointer->log_bytes_at_look = store->log_bytes;
    return uncopied >= ROOMY_LOG_BYTES || store_growth(store) >= allowed ||
           !reserve_has_room_beside(store->folder, 2 * ROOMY_LOG_BYTES);
}

void checkpointer_note_commit(struct checkpointer *checkpointer) {
    const struct store *store = checkpointer->store;
    if (store->log_bytes < checkpointer->log_bytes) /* the writer has started it over */
        checkpointer->log_bytes_at_copy = checkpointer->log_bytes_at_look = 0;
    checkpointer->committed_since_copy = true;
    checkpointer->log_bytes = store->log_bytes;
    if (must_copy(checkpointer))
        checkpointer_start(checkpointer);
}

void checkpointer_wipe(struct checkpointer *checkpointer, void (*tried)(void *context),
                       void *context) {
    assert(!checkpointer->tried);
    checkpointer->tried = tried;
    checkpointer->context = context;
    if (!checkpointer->wipe_due)
        checkpointer->wipe_due = now_of(checkpointer) + WIPE_WITHIN_MS;
    checkpointer_start(checkpointer);
}

void checkpointer_init(struct checkpointer *checkpointer, uv_loop_t *loop, struct store *store,
                       struct write_lock *lock) {
    *checkpointer = (struct checkpointer){
        .store = store,
        .lock = lock,
        .retry_ms = RETRY_FIRST_MS,
        .claim = {.granted = granted, .context = checkpointer},
        .committed_since_copy = true, /* by the last run, perhaps */
        .copy_ms = UINT64_MAX,
    };
    uv_timer_init(loop, &checkpointer->retry);
    checkpointer->retry.data = checkpointer;
}
