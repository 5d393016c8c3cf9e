#include "clients/base/complain.h"
#include "clients/base/daemon/feed.h"
#include "clients/base/daemon/person.h"
#include "clients/base/services/page_address.h"
#include "clients/base/services/service_status.h"
#include "clients/cli/command.h"
#include "clients/web/access/devices.h"
#include "clients/web/api/daemon_client.h"
#include "clients/web/http/listener.h"
#include "clients/web/http/proxy_socket.h"
#include "clients/web/http/server.h"
#include "devices.h"
#include "link.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "proto/support/service_manager.h"

#include <sodium.h>

#define BEAT_MS 5000

/* The main thread follows the daemon, and writes the events. The server's threads do the rest. */
struct web {
    struct site site;
    struct feed feed;
    bool feed_failed;
    uv_signal_t interrupt, terminate;
    uv_timer_t beat;
    uv_fs_event_t devices;
};

static void on_feed(void *context, enum feed_event event, const json_t *notification) {
    struct web *web = context;
    if (event == FEED_NOTIFICATION) {
        events_add_notification(web->site.events, notification);
    } else if (event == FEED_FAILED) {
        web->feed_failed = true;
        uv_stop(uv_default_loop());
    } else {
        events_add_snapshot(web->site.events, event == FEED_ONLINE);
    }
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
}

static void on_beat(uv_timer_t *timer) {
    const struct site *site = timer->data;
    events_set_problems_new(site->events, service_status_problems(site->socket));
    events_add_beat(site->events);
}

/* The beat ends a revoked device's stream at once. */
static void on_devices_changed(uv_fs_event_t *watch, const char *name, int events, int status) {
    (void)name, (void)events, (void)status;
    events_add_beat(watch->data);
}

static void start_handles(struct web *web, uv_loop_t *loop) {
    uv_signal_init(loop, &web->interrupt);
    uv_signal_start(&web->interrupt, on_signal, SIGINT);
    uv_signal_init(loop, &web->terminate);
    uv_signal_start(&web->terminate, on_signal, SIGTERM);
    web->beat.data = &web->site;
    web->devices.data = web->site.events;
    uv_timer_init(loop, &web->beat);
    uv_timer_start(&web->beat, on_beat, 0, BEAT_MS);
    AUTO_FREE char *folder = devices_folder(NULL);
    uv_fs_event_init(loop, &web->devices);
    if (web->site.access.url && folder)
        uv_fs_event_start(&web->devices, on_devices_changed, folder, 0);
}

static void announce(const struct listener *listener, const struct access *access) {
    AUTO_FREE char *link = alloc_format("http://127.0.0.1:%d/%s/", listener->port, access->token);
    struct planlatch_error error;
    if (!listener->is_temporary || access->url) {
        web_link_publish(link);
        if (!page_address_save(listener->port, access->url, access->way == WAY_FOR_LOCAL, &error))
            complain("%s, so notifications and pairing will not know this address", error.message);
    }
    puts(link);
    fflush(stdout);
    service_notify("READY=1");
}

/* Serves until a signal comes or the feed fails. Gives the exit status. */
static int serve(struct web *web, uv_loop_t *loop, const struct listener *listener,
                 const struct proxy_socket *proxy) {
    struct site *site = &web->site;
    web->feed_failed = !feed_start(&web->feed, loop, site->socket, WEB_UI_NAME, on_feed, web);
    while (!web->feed_failed && !web->feed.was_online)
        uv_run(loop, UV_RUN_ONCE);
    if (web->feed_failed)
        return complain_of(&web->feed.error);
    struct planlatch_error error;
    if (!id_fill_random(site->access.token, sizeof site->access.token, &error))
        return complain_of(&error);
    if (!browser_key_load(&site->key, listener->port, &error))
        complain("%s, so a bookmark will not outlast this run", error.message);
    struct site proxy_site = *site;
    proxy_site.access.way = WAY_FOR_PROXY;
    struct MHD_Daemon *server = server_start(site, listener->fd);
    struct MHD_Daemon *proxy_server = proxy->path ? server_start(&proxy_site, proxy->fd) : NULL;
    bool has_started = server && (proxy_server || !proxy->path);
    if (has_started) {
        start_handles(web, loop);
        announce(listener, &site->access);
        uv_run(loop, UV_RUN_DEFAULT);
        web_link_withdraw();
    }
    server_stop(proxy_server, site);
    server_stop(server, site);
    if (!has_started) {
        complain("cannot start the HTTP server");
        return EXIT_FAILURE;
    }
    return web->feed_failed ? complain_of(&web->feed.error) : EXIT_SUCCESS;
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
    listener->is_temporary = last.port;
    return ok;
}

static int command_web(const struct invocation *invocation) {
    struct planlatch_error refusal;
    if (!person_check(invocation->socket, "get the page's link", &refusal))
        return complain_of(&refusal);
    if (invocation_option(invocation, "link"))
        return web_link_print();
    double port = -1;
    if (!invocation_number(invocation, "port", 0, UINT16_MAX, &port))
        return EXIT_USAGE;
    struct planlatch_error error;
    const char *typed_url = invocation_option_or_variable(invocation, "url", "PLANLATCH_URL");
    AUTO_FREE char *url = typed_url ? access_read_url(typed_url, &error) : NULL;
    if (!url && typed_url)
        return complain_of(&error);
    const char *proxy_path =
        invocation_option_or_variable(invocation, "proxy-socket", "PLANLATCH_PROXY_SOCKET");
    if (proxy_path && !url) {
        complain("a proxy's socket needs --url or $PLANLATCH_URL, the address at which devices "
                 "reach the proxy");
        return EXIT_USAGE;
    }
    AUTO_PROXY_SOCKET struct proxy_socket proxy = {0};
    if (proxy_path && !proxy_socket_open(&proxy, proxy_path, &error))
        return complain_of(&error);
    AUTO_LISTENER struct listener listener;
    if (!(service_take_sockets() > 0 ? listener_adopt(&listener, SERVICE_FIRST_SOCKET, &error)
          : port < 0                 ? listen_as_before(&listener, url && !proxy_path, &error)
                                     : listener_open(&listener, (int)port, &error))) {
        complain("%s", error.message);
        return EXIT_FAILURE;
    }
    signal(SIGPIPE, SIG_IGN);
    linux_share_heaps();
    AUTO_EVENTS struct events events;
    events_init(&events);
    /* Its handles stay on the default loop until the process ends. */
    static struct web web;
    web.site =
        (struct site){.access = {.url = url, .way = proxy_path ? WAY_FOR_LOCAL : WAY_FOR_BOTH},
                      .events = &events,
                      .socket = invocation->socket};
    int status = serve(&web, uv_default_loop(), &listener, &proxy);
    feed_stop(&web.feed);
    return status;
}

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"web", command_web}, {"pair", command_pair}, {"devices", command_devices}, {0}};
    if (sodium_init() < 0)
        abort();
    return command_main(argc, argv, bindings);
}
