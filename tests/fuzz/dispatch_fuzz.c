/* Bytes on a real connection, through framing, every method, the inbox and the store. Whatever
 * comes back must be JSON-RPC, and the agent socket must never get an approval. */
#include "fuzz.h"

#include "daemon/rpc/peer.h"
#include "proto/fields.h"

#include <signal.h>
#include <sys/socket.h>

static void check_replies(int fd, struct planlatch_framer *replies, enum planlatch_via via) {
    char bytes[4096], *line;
    size_t length;
    for (ssize_t count; (count = read(fd, bytes, sizeof bytes)) > 0;)
        REQUIRE(planlatch_framer_feed(replies, bytes, (size_t)count));
    while (planlatch_framer_next(replies, &line, &length) == PLANLATCH_FRAME_LINE) {
        json_auto_t *reply = json_loadb(line, length, JSON_ALLOW_NUL, NULL);
        const json_t *result = json_object_get(reply, "result"),
                     *error = json_object_get(reply, "error");
        REQUIRE(planlatch_text_is(fields_peek(reply, "jsonrpc"), "2.0"));
        REQUIRE(!!result + !!error + !!json_object_get(reply, "method") == 1);
        REQUIRE(json_integer_value(json_object_get(error, "code")) != PLANLATCH_ERROR_NOT_STORED);
        REQUIRE(via == PLANLATCH_VIA_CONTROL ||
                !json_is_true(json_object_get(json_object_get(result, "response"), "approved")));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    signal(SIGPIPE, SIG_IGN);
    struct planlatch_error error;
    struct hub hub = {.store = store_open(NULL, &error)};
    hub.inbox = inbox_new(hub.store, hub_listener(&hub), 0, 0, &error);
    struct door door = {.hub = &hub, .via = size % 5 ? PLANLATCH_VIA_CONTROL : PLANLATCH_VIA_AGENT};
    uv_loop_t *loop = uv_default_loop();
    struct pool pool;
    int ends[2];
    REQUIRE(pool_init(&pool, loop, &peer_handler, &door, &error));
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    connection_open(&pool, ends[0], 1);

    struct planlatch_framer replies = {0};
    for (struct planlatch_text rest = fuzz_text(data, size); rest.length;) {
        struct planlatch_text piece = fuzz_next_piece(&rest, size);
        REQUIRE(write(ends[1], piece.data, piece.length) == (ssize_t)piece.length);
        if (!rest.length)
            shutdown(ends[1], SHUT_WR);
        do
            uv_run(loop, UV_RUN_NOWAIT);
        while (pool.backlog);
        check_replies(ends[1], &replies, door.via);
    }
    close(ends[1]);
    while (pool.count)
        uv_run(loop, UV_RUN_NOWAIT);
    REQUIRE(pool.input_bytes == 0 && pool.output_bytes == 0);
    pool_close(&pool);
    uv_run(loop, UV_RUN_DEFAULT);

    while (inbox_next_tick(hub.inbox) != TIME_NEVER)
        inbox_tick(hub.inbox, planlatch_time_now() + 1);
    REQUIRE(inbox_pending_count(hub.inbox) == 0 && door.waiting_count == 0 && hub.ui_count == 0);
    planlatch_framer_deinit(&replies);
    inbox_free(hub.inbox);
    store_free(hub.store);
    return 0;
}
