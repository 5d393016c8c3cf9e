#include "clients/base/complain.h"
#include "clients/base/services/page_address.h"
#include "clients/cli/command.h"
#include "clients/web/events/feed_thread.h"
#include "clients/web/http/server.h"
#include "devices.h"
#include "link.h"
#include "person.h"
#include "proto/support/alloc.h"
#include "proto/support/service_manager.h"

#include <sodium.h>

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
}

/* Announces the address, and serves until a signal comes or the feed fails. */
static int serve(uv_loop_t *loop, const struct listener *listener, struct server *server,
                 struct feed_thread *feed) {
    feed_thread_start(feed, &server->services.run_server);
    static const int stops[] = {SIGINT, SIGTERM};
    static uv_signal_t signals[COUNT_OF(stops)];
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        uv_signal_init(loop, &signals[i]);
        uv_signal_start(&signals[i], on_signal, stops[i]);
    }
    const struct access *access = &server->services.entrance.access;
    AUTO_FREE char *link = alloc_format("http://127.0.0.1:%d/%s/", listener->port, access->token);
    struct planlatch_error error;
    if (!listener->is_passing || access->url) {
        web_link_publish(link);
        if (!page_address_save(listener->port, access->url, &error))
            complain("%s, so notifications and pairing will not know this address", error.message);
    }
    puts(link);
    fflush(stdout);
    service_notify("READY=1");
    uv_run(loop, UV_RUN_DEFAULT);
    web_link_withdraw();
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        uv_close((uv_handle_t *)&signals[i], NULL);
    return feed_thread_stop(feed) ? EXIT_SUCCESS : complain_of(&feed->feed.error);
}

/* The port stays the same from run to run, so that a bookmark and a proxy keep working. */
static bool listen_as_before(struct listener *listener, bool needs_same_port,
                             struct planlatch_error *error) {
    AUTO_PAGE_ADDRESS struct page_address last = page_address_load();
    if (listener_open(listener, last.port ? last.port : PAGE_DEFAULT_PORT, error))
        return true;
    if (needs_same_port)
        return false;
    if (last.port)
        complain("%s, so this run has another. If the page is being served there, 'planlatch web "
                 "--link' prints its address",
                 error->message);
    bool ok = listener_open(listener, 0, error);
    listener->is_passing = last.port;
    return ok;
}

static int command_web(const struct invocation *invocation) {
    if (!web_check_person(invocation, "get the page's link"))
        return EXIT_USAGE;
    if (invocation_option(invocation, "link"))
        return web_link_print();
    double port = -1;
    if (!invocation_number(invocation, "port", 0, UINT16_MAX, &port))
        return EXIT_USAGE;
    struct planlatch_error error;
    const char *typed_url = invocation_option(invocation, "url");
    typed_url = typed_url ? typed_url : getenv("PLANLATCH_URL");
    AUTO_FREE char *url = typed_url && *typed_url ? access_read_url(typed_url, &error) : NULL;
    if (!url && typed_url && *typed_url)
        return complain_of(&error);
    AUTO_LISTENER struct listener listener;
    if (!(service_take_sockets() > 0 ? listener_adopt(&listener, SERVICE_FIRST_SOCKET, &error)
          : port < 0                 ? listen_as_before(&listener, url, &error)
                                     : listener_open(&listener, (int)port, &error))) {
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
    if (!server_start(&server, loop, &listener, url, invocation->socket, &events, &error)) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    int status = serve(loop, &listener, &server, &feed);
    server_stop(&server);
    while (uv_loop_close(loop) == UV_EBUSY)
        uv_run(loop, UV_RUN_NOWAIT);
    return status;
}

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"web", command_web}, {"pair", command_pair}, {"devices", command_devices}, {0}};
    if (sodium_init() < 0)
        abort();
    return command_main(argc, argv, bindings);
}
