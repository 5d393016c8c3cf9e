#include "hosted.h"

#include "relay.h"

int claude_run(const char *socket, const char *plan_model, bool asks_host, char **command) {
    struct relay relay = {
        .socket = socket, .asks_host = asks_host, .models = models_of(plan_model, command)};
    relay_init(&relay);
    return proxy_run(&relay.proxy, command);
}
