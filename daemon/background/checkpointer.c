#include "checkpointer.h"

#include "daemon/store/wal.h"

/* On a full disk, the reserve must cover what the log holds and the database does not. */
#define COPIES_PER_RESERVE 3

/* A shorter log is not worth emptying. */
#define QUIET_LOGS_PER_RESERVE 12

/* A busy log mostly holds the same few pages many times. A longer one takes longer to empty. */
#define ROOMY_LOG_BYTES ((size_t)10 << 20)

#define PAUSE_MS_MIN 8
#define LOG_BYTES_PER_PAUSE_MS ((size_t)4 << 20)
#define QUIET_PER_PAUSE 20
#define LOG_BYTES_MAX ((size_t)1 << 30)
#define WIPE_WITHIN_MS 3600000
#define FOLLOW_UP_WITHIN_MS 2000
#define RETRY_FIRST_MS 20
#define RETRY_LONGEST_MS 2000

static uint64_t now_of(const struct checkpointer *checkpointer) {
    return uv_now(checkpointer->writes->loop);
}

static bool has_room(const struct store *store) {
    return reserve_has_room_beside(store->folder, 2 * ROOMY_LOG_BYTES);
}

static enum step checkpoint(const struct checkpointer *checkpointer, struct database *database) {
    if (!checkpointer->empties)
        return wal_copy(database, checkpointer->log_bytes_at_copy);
    return checkpointer->keeps_file ? wal_rewind(database) : wal_empty(database);
}

static enum step with_room(const struct checkpointer *checkpointer, struct database *database) {
    enum step step = checkpoint(checkpointer, database);
    return step == STEP_FAILED && database_make_room(database) ? checkpoint(checkpointer, database)
                                                               : step;
}

static void unpin(struct checkpointer *checkpointer) {
    if (checkpointer->pin)
        wal_unpin(checkpointer->pin);
    store_give_back(checkpointer->store, TAKE(checkpointer->pin));
}

static void copy(void *context) {
    struct checkpointer *checkpointer = context;
    struct database *database = store_borrow(checkpointer->store, NULL);
    checkpointer->pin = store_borrow(checkpointer->store, NULL);
    checkpointer->result = database && checkpointer->pin && wal_pin(checkpointer->pin)
                               ? with_room(checkpointer, database)
                               : STEP_FAILED;
    store_give_back(checkpointer->store, database);
}

static void empty_or_append(void *context) {
    struct checkpointer *checkpointer = context;
    struct store *store = checkpointer->store;
    struct database *database = store_borrow(store, NULL);
    if (checkpointer->empties) {
        unpin(checkpointer);
        checkpointer->result = database ? with_room(checkpointer, database) : STEP_FAILED;
    }
    checkpointer->is_wholly_copied = !database || !wal_append_nothing(database);
    unpin(checkpointer);
    store_give_back(store, database);
    reserve_fill(&store->reserve);
}

static void end_round(struct checkpointer *checkpointer, bool is_empty, bool go_on) {
    int64_t next_in_ms = go_on ? 0 : is_empty ? TASK_IS_DONE : checkpointer->retry_ms;
    if (next_in_ms > 0 && checkpointer->retry_ms < RETRY_LONGEST_MS)
        checkpointer->retry_ms *= 2;
    /* The daemon's own reads are short, so they are worth waiting for. A backup is not. */
    task_end_round(&checkpointer->task, next_in_ms,
                   !is_empty && checkpointer->result != STEP_FAILED &&
                       now_of(checkpointer) < checkpointer->follow_up_due);
}

static void emptied_or_appended(void *context) {
    struct checkpointer *checkpointer = context;
    bool is_empty = checkpointer->empties && checkpointer->result == STEP_DONE;
    /* Under a stream of commits, each copy at once after the last is shorter. */
    bool go_on = !checkpointer->empties && checkpointer->result == STEP_DONE &&
                 checkpointer->committed_at >= checkpointer->copy_started;
    if (is_empty) {
        checkpointer->log_bytes = checkpointer->log_bytes_at_copy =
            checkpointer->log_bytes_at_look = 0;
        checkpointer->retry_ms = RETRY_FIRST_MS;
    }
    if (is_empty && !checkpointer->keeps_file)
        checkpointer->wipe_due = 0;
    end_round(checkpointer, is_empty, go_on);
}

/* Emptying waits for the disk. A pause that could be felt needs a long log,
 * or a quiet so long that no writer is likely to meet it. */
static bool may_pause_writers(const struct checkpointer *checkpointer) {
    uint64_t now = now_of(checkpointer), pause = checkpointer->copy_ms;
    return pause <= PAUSE_MS_MIN || pause <= checkpointer->log_bytes / LOG_BYTES_PER_PAUSE_MS ||
           pause * QUIET_PER_PAUSE <= now - checkpointer->committed_at ||
           checkpointer->log_bytes >= LOG_BYTES_MAX ||
           (checkpointer->wipe_due && now >= checkpointer->wipe_due);
}

static void plan_emptying(void *context) {
    struct checkpointer *checkpointer = context;
    checkpointer->empties = !checkpointer->pin ||
                            (checkpointer->result == STEP_DONE && may_pause_writers(checkpointer));
    checkpointer->keeps_file = !checkpointer->wipe_due &&
                               checkpointer->log_bytes < 2 * ROOMY_LOG_BYTES &&
                               has_room(checkpointer->store);
}

static void copied(void *context) {
    struct checkpointer *checkpointer = context;
    checkpointer->copy_ms = now_of(checkpointer) - checkpointer->copy_started;
    if (checkpointer->result != STEP_MORE) {
        job_submit(checkpointer->writes, &checkpointer->emptying);
        return;
    }
    unpin(checkpointer);
    end_round(checkpointer, false, false);
}

static void start_round(void *context) {
    struct checkpointer *checkpointer = context;
    checkpointer->empties = false;
    checkpointer->copy_started = now_of(checkpointer);
    checkpointer->log_bytes_at_copy = checkpointer->log_bytes;
    if (checkpointer->is_wholly_copied)
        job_submit(checkpointer->writes, &checkpointer->emptying);
    else
        job_start(checkpointer->writes->loop, &checkpointer->copying);
}

/* Each copy costs some commit a pause, so it is put off while the disk has room. */
static bool must_copy(struct checkpointer *checkpointer) {
    struct store *store = checkpointer->store;
    size_t allowed = store->reserve.size / COPIES_PER_RESERVE;
    size_t uncopied = store->log_bytes - checkpointer->log_bytes_at_copy;
    if (uncopied < allowed || store->log_bytes - checkpointer->log_bytes_at_look < allowed / 4)
        return false;
    checkpointer->log_bytes_at_look = store->log_bytes;
    return uncopied >= ROOMY_LOG_BYTES || store_growth(store) >= allowed || !has_room(store);
}

void checkpointer_note_commit(struct checkpointer *checkpointer) {
    const struct store *store = checkpointer->store;
    if (store->log_bytes < checkpointer->log_bytes) /* the writer has started it over */
        checkpointer->log_bytes_at_copy = checkpointer->log_bytes_at_look = 0;
    checkpointer->committed_at = now_of(checkpointer);
    checkpointer->is_wholly_copied = false;
    checkpointer->log_bytes = store->log_bytes;
    if (must_copy(checkpointer))
        task_start(&checkpointer->task);
}

void checkpointer_note_quiet(struct checkpointer *checkpointer) {
    const struct store *store = checkpointer->store;
    if (checkpointer->log_bytes >= store->reserve.size / QUIET_LOGS_PER_RESERVE ||
        !reserve_is_filled(&store->reserve))
        task_start(&checkpointer->task);
}

void checkpointer_wipe(struct checkpointer *checkpointer, struct job *follow_up) {
    checkpointer->follow_up_due = now_of(checkpointer) + FOLLOW_UP_WITHIN_MS;
    checkpointer->retry_ms = RETRY_FIRST_MS;
    if (!checkpointer->wipe_due)
        checkpointer->wipe_due = now_of(checkpointer) + WIPE_WITHIN_MS;
    task_start_then(&checkpointer->task, follow_up);
}

void checkpointer_init(struct checkpointer *checkpointer, struct store *store,
                       struct job_queue *writes) {
    *checkpointer = (struct checkpointer){
        .store = store,
        .writes = writes,
        .retry_ms = RETRY_FIRST_MS,
        .copying = {.run = copy, .done = copied, .context = checkpointer},
        .emptying = {.begin = plan_emptying,
                     .run = empty_or_append,
                     .done = emptied_or_appended,
                     .context = checkpointer},
        .log_bytes = store->log_bytes,
        .is_wholly_copied = !store->commits,
    };
    task_init(&checkpointer->task, writes->loop, start_round, checkpointer);
}
