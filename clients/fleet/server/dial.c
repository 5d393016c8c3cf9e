/* The timeout of libnats 3.4 covers neither the name lookup nor the TLS handshake, and in the login
 * it only starts a busy loop. So a thread makes the call, and the connection is cut when time is
 * up. A lookup cannot be cut, and its thread is left to end by itself. */
#include "dial.h"

#include "disconnect.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"
#include "subscription.h"

#include <pthread.h>
#include <string.h>
#include <uv.h>

#define CHECK_MS 50
#define CUTS_MAX 5

struct call {
    natsOptions *options;
    int64_t patience_ms;
    natsConnection *connection;
    struct planlatch_error error;
    uv_cond_t ended;
    bool has_ended, is_abandoned; /* under the lock */
};

static uv_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void call_free(struct call *call) {
    natsConnection_Destroy(call->connection);
    uv_cond_destroy(&call->ended);
    free(call);
}

static void fail_as_stalled(const char *step, int64_t ms, struct planlatch_error *error) {
    planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "cannot connect: %s within %d s", step,
                   (int)(ms / 1000));
}

static void connect_and_explain(struct call *call) {
    /* A little early, since libnats rounds down as it shares the time among a name's addresses. */
    int64_t stalled_at = deadline_in(call->patience_ms - CHECK_MS);
    natsStatus status = natsConnection_Connect(&call->connection, call->options);
    if (status == NATS_OK)
        return;
    if (deadline_left(stalled_at))
        subscription_fail(NULL, "cannot connect", status, &call->error);
    else
        fail_as_stalled(status == NATS_SSL_ERROR ? "the TLS handshake did not end"
                                                 : "the server did not answer",
                        call->patience_ms, &call->error);
}

static void *make_call(void *context) {
    struct call *call = context;
    connect_and_explain(call);
    uv_mutex_lock(&lock);
    call->has_ended = true;
    bool is_abandoned = call->is_abandoned;
    uv_cond_signal(&call->ended);
    uv_mutex_unlock(&lock);
    if (is_abandoned)
        call_free(call);
    nats_ReleaseThreadMemory();
    return NULL;
}

/* If it gives false, the call belongs to its thread. */
static bool await_end(struct call *call, const atomic_bool *is_cancelled) {
    int64_t deadline = deadline_in(call->patience_ms);
    uv_mutex_lock(&lock);
    for (int cuts = 0; !call->has_ended && cuts < CUTS_MAX;) {
        if (*is_cancelled || !deadline_left(deadline)) {
            disconnect_now();
            cuts++;
        }
        uv_cond_timedwait(&call->ended, &lock, CHECK_MS * NS_PER_MS);
    }
    bool has_ended = call->has_ended;
    call->is_abandoned = !has_ended;
    uv_mutex_unlock(&lock);
    return has_ended;
}

natsConnection *dial(natsOptions *options, const char *url, int64_t patience_ms,
                     const atomic_bool *is_cancelled, struct planlatch_error *error) {
    natsOptions_SetURL(options, url);
    natsOptions_SetTimeout(options, patience_ms);
    struct call *call = alloc_zeroed(1, sizeof *call);
    *call = (struct call){.options = options, .patience_ms = patience_ms};
    uv_cond_init(&call->ended);
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, make_call, call);
    if (failure) {
        planlatch_fail(&call->error, PLANLATCH_ERROR_SYSTEM, "cannot start a thread: %s",
                       strerror(failure));
    } else if (await_end(call, is_cancelled)) {
        pthread_join(thread, NULL);
    } else {
        pthread_detach(thread);
        fail_as_stalled("the name lookup did not end", patience_ms, error);
        return NULL;
    }
    natsConnection *connection = TAKE(call->connection);
    *error = call->error;
    call_free(call);
    return connection;
}
