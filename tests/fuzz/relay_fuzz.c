/* The input in both directions of `planlatch run --ask-host`. With no daemon every byte must pass
 * as it came; with one that takes plans and never answers, Claude must be sent nothing but the
 * host's bytes. */
#include "fuzz.h"

#include "clients/agents/claude-code/hosted/relay.h"
#include "clients/base/system/loop.h"

#include <planlatch/paths.h>
#include <sys/socket.h>

/* tests/fuzz/run starts each target in a scratch folder. */
#define MUTE_DAEMON "mute.sock"

static void hang_up_on_callers(void) {
    static int listener = -1;
    struct sockaddr_un address;
    if (listener < 0) {
        listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
        REQUIRE(planlatch_socket_address(&address, MUTE_DAEMON, NULL));
        REQUIRE(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                listen(listener, SOMAXCONN) == 0);
    }
    for (int fd; (fd = accept(listener, NULL, NULL)) >= 0;)
        close(fd);
}

static void relay_input(struct planlatch_text input, bool has_daemon, const char *plan_model) {
    char *command[] = {"claude", "--permission-mode=plan", NULL};
    struct relay relay = {.socket = has_daemon ? MUTE_DAEMON : "absent.sock",
                          .asks_host = true,
                          .takes_replies = has_daemon,
                          .models = models_of(plan_model, command)};
    relay_init(&relay);
    struct proxy *proxy = &relay.proxy;
    struct stream *to_claude = &proxy->to_agent, *to_host = &proxy->to_host;
    REQUIRE(loop_open(&proxy->loop, NULL));
    /* Open as far as the relay can tell. They are never pumped, and so never touched. */
    to_claude->from = to_claude->to = to_host->from = to_host->to = INT32_MAX;
    for (struct planlatch_text rest = input; rest.length; hang_up_on_callers()) {
        struct planlatch_text piece = fuzz_next_piece(&rest, input.length);
        stream_feed(to_host, piece);
        stream_feed(to_claude, piece);
    }
    stream_end_input(to_host);
    stream_end_input(to_claude);
    REQUIRE(plan_model || planlatch_text_equal(buffer_text(&to_claude->output), input));
    REQUIRE(plan_model || has_daemon || planlatch_text_equal(buffer_text(&to_host->output), input));
    proxy->adapter->before_wait(&relay);
    proxy->adapter->finish(&relay);
    loop_close(&proxy->loop);
    stream_deinit(to_claude);
    stream_deinit(to_host);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    hang_up_on_callers();
    relay_input(fuzz_text(data, size), false, NULL);
    relay_input(fuzz_text(data, size), true, size % 2 ? "planner" : NULL);
    return 0;
}
