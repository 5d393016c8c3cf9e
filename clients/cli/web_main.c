#include "clients/base/complain.h"
#include "clients/web/server.h"
#include "command.h"

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
}

static int serve(uv_loop_t *loop, const struct listener *listener, struct live *live,
                 struct server *server) {
    struct planlatch_error error;
    if (!server_start(server, loop, listener, live, &error)) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    static const int stops[] = {SIGINT, SIGTERM};
    static uv_signal_t signals[COUNT_OF(stops)];
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        uv_signal_init(loop, &signals[i]);
        uv_signal_start(&signals[i], on_signal, stops[i]);
    }
    printf("http://127.0.0.1:%d/%s/\n", listener->port, server->guard.token);
    fflush(stdout);
    uv_run(loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        uv_close((uv_handle_t *)&signals[i], NULL);
    return live->failed ? complain_of(&live->feed.error) : EXIT_SUCCESS;
}

static int command_web(const struct invocation *invocation) {
    double port = 0;
    if (!invocation_number(invocation, "port", 0, UINT16_MAX, &port))
        return EXIT_USAGE;
    struct planlatch_error error;
    AUTO_LISTENER struct listener listener;
    if (!listener_open(&listener, (int)port, &error)) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    signal(SIGPIPE, SIG_IGN);
    uv_loop_t *loop = uv_default_loop();
    struct live live;
    struct server server = {0};
    int status = live_start(&live, loop, invocation->socket)
                     ? serve(loop, &listener, &live, &server)
                     : complain_of(&live.feed.error);
    server_stop(&server);
    live_stop(&live);
    while (uv_loop_close(loop) == UV_EBUSY)
        uv_run(loop, UV_RUN_NOWAIT);
    return status;
}

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {{"web", command_web}, {0}};
    return command_main(argc, argv, bindings);
}
