#include "clients/base/complain.h"
#include "clients/web/feed_thread.h"
#include "clients/web/server.h"
#include "command.h"

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
}

/* Announces the address, and serves until a signal comes or the feed fails. */
static int serve(uv_loop_t *loop, int port, struct server *server, struct feed_thread *feed) {
    feed_thread_start(feed, &server->services.run_server);
    static const int stops[] = {SIGINT, SIGTERM};
    static uv_signal_t signals[COUNT_OF(stops)];
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        uv_signal_init(loop, &signals[i]);
        uv_signal_start(&signals[i], on_signal, stops[i]);
    }
    printf("http://127.0.0.1:%d/%s/\n", port, server->token);
    fflush(stdout);
    uv_run(loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        uv_close((uv_handle_t *)&signals[i], NULL);
    return feed_thread_stop(feed) ? EXIT_SUCCESS : complain_of(&feed->feed.error);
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
    jobs_configure_threads();
    AUTO_EVENTS struct events events;
    events_init(&events);
    AUTO_FEED_THREAD struct feed_thread feed;
    if (!feed_thread_init(&feed, invocation->socket, &events))
        return complain_of(&feed.feed.error);

    uv_loop_t *loop = uv_default_loop();
    struct server server;
    if (!server_start(&server, loop, &listener, invocation->socket, &events, &error)) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    int status = serve(loop, listener.port, &server, &feed);
    server_stop(&server);
    while (uv_loop_close(loop) == UV_EBUSY)
        uv_run(loop, UV_RUN_NOWAIT);
    return status;
}

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {{"web", command_web}, {0}};
    return command_main(argc, argv, bindings);
}
