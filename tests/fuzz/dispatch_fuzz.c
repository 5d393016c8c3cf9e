/* Bytes on a real connection, through framing, every method, the inbox and the store. Whatever
 * comes back must be JSON-RPC, and the agent socket must never get an approval or an answer. */
#include "fuzz.h"

#include "daemon/rpc/dispatch.h"
#include "daemon/rpc/peer.h"
#include "daemon/rpc/service.h"
#include "proto/fields.h"

#include <ftw.h>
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
        REQUIRE(fields_is(reply, "jsonrpc", "2.0"));
        REQUIRE(!!result + !!error + !!json_object_get(reply, "method") == 1);
        REQUIRE(json_integer_value(json_object_get(error, "code")) != PLANLATCH_ERROR_NOT_STORED);
        REQUIRE(via == PLANLATCH_VIA_CONTROL || !json_object_get(result, "answer"));
        REQUIRE(via == PLANLATCH_VIA_CONTROL ||
                !json_is_true(json_object_get(json_object_get(result, "response"), "approved")));
    }
}

static bool is_busy(const struct pool *pool) {
    return pool->backlog || (pool->connections && pool->connections->suspended);
}

static void send_all(int fd, struct pool *pool, struct planlatch_text input) {
    const struct served_socket *served = pool->context;
    struct planlatch_framer replies = {0};
    for (struct planlatch_text rest = input; rest.length;) {
        struct planlatch_text piece = fuzz_next_piece(&rest, input.length);
        REQUIRE(write(fd, piece.data, piece.length) == (ssize_t)piece.length);
        if (!rest.length)
            shutdown(fd, SHUT_WR);
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
        while (is_busy(pool))
            uv_run(uv_default_loop(), UV_RUN_ONCE);
        check_replies(fd, &replies, served->via);
    }
    planlatch_framer_deinit(&replies);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    signal(SIGPIPE, SIG_IGN);
    char folder[] = "/dev/shm/planlatch-fuzz-XXXXXX";
    uv_loop_t *loop = uv_default_loop();
    struct planlatch_error error;
    struct service service = {0};
    REQUIRE(mkdtemp(folder) && service_open(&service, loop, folder, 0, &error));
    struct served_socket served = {.service = &service,
                                   .via = size % 5 ? PLANLATCH_VIA_CONTROL : PLANLATCH_VIA_AGENT};
    struct pool pool;
    int ends[2];
    REQUIRE(pool_init(&pool, loop, &dispatch_handler, &served, &error));
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    connection_open(&pool, ends[0], 1);

    send_all(ends[1], &pool, fuzz_text(data, size));
    close(ends[1]);
    while (pool.count)
        uv_run(loop, UV_RUN_NOWAIT);
    REQUIRE(pool.input_bytes == 0 && pool.output_bytes == 0);
    pool_close(&pool);
    service_stop(&service);
    uv_run(loop, UV_RUN_DEFAULT);

    while (service.inbox->next_tick != TIME_NEVER)
        inbox_tick(service.inbox, moment_now());
    REQUIRE(service.inbox->pending.counts[KIND_ANY] == 0 &&
            served.waiting_counts[0] + served.waiting_counts[1] == 0 && service.ui_count == 0);
    service_close(&service);
    REQUIRE(nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS) == 0);
    return 0;
}
