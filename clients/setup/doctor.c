#include "clients/agents/registry.h"
#include "clients/view/output.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/auto_client.h"
#include "proxy_check.h"
#include "service.h"
#include "setup.h"

#include <planlatch/paths.h>

#define DOCTOR_TIMEOUT_MS 3000

/* With a fix, the link is broken. Gives whether it is sound. */
static bool finding(const char *link, const char *state, const char *fix) {
    AUTO_FREE char *safe = safe_line(planlatch_text_of(state));
    output_toned(fix ? TONE_BAD : TONE_GOOD, fix ? "broken" : "ok    ");
    printf("  %s: %s\n", link, safe);
    if (fix)
        printf("        fix: %s\n", fix);
    return !fix;
}

static json_t *call(const char *path, const char *method, struct planlatch_error *error) {
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(path, error);
    return client ? planlatch_client_call(client, method, NULL, DOCTOR_TIMEOUT_MS, error) : NULL;
}

static bool check_agent_socket(const char *control_path) {
    AUTO_FREE char *path = alloc_check(planlatch_agent_socket_path(control_path, NULL));
    struct planlatch_error error;
    json_auto_t *status = call(path, "daemon.status", &error);
    return finding("agent socket", status ? path : error.message,
                   status ? NULL : "restart the daemon; ignore this if you gave it --agent-socket");
}

static bool check_daemon(const char *socket) {
    struct planlatch_error error;
    AUTO_FREE char *path = planlatch_socket_path(socket, &error);
    json_auto_t *status = path ? call(path, "daemon.status", &error) : NULL;
    bool managed = service_manager_is_there();
    if (!status)
        return finding("daemon", error.message,
                       !managed ? "run 'planlatchd', or check PLANLATCH_SOCKET"
                       : service_is_enabled()
                           ? "see 'systemctl --user status planlatch', then run 'planlatch setup'"
                           : "run 'planlatch setup'");
    if (!fields_is(status, "version", PLANLATCH_VERSION))
        return finding("daemon", "it is another version than this planlatch",
                       "restart it; 'planlatch setup' does");
    finding("daemon", path, NULL);

    json_auto_t *plans = call(path, "plan.list", &error);
    if (!plans && error.code == PLANLATCH_ERROR_NOT_ALLOWED)
        return finding("socket", "this is an agent socket, so plans are answered elsewhere", NULL);
    bool ok = finding("store", plans ? "readable" : error.message,
                      plans ? NULL : "check the disk of the state folder, and the daemon's log");
    ok &= check_agent_socket(path);
    if (managed)
        ok &= service_is_enabled()
                  ? finding("service", "enabled", NULL)
                  : finding("service", "not enabled, so the daemon will not come back by itself",
                            "run 'planlatch setup'");
    return ok;
}

static bool check_agent(const struct agent *agent, const char *socket) {
    AUTO_FREE char *folder = agent_folder(agent);
    AUTO_FREE char *setup = alloc_format("run 'planlatch setup %s'", agent->name);
    AUTO_CHANGES struct changes missing = {0};
    struct planlatch_error error;
    if (!agent_install(agent, socket, &missing, &error)) {
        AUTO_FREE char *fix = alloc_format("mend that, then %s", setup);
        return finding(agent->name, error.message, fix);
    }
    if (missing.count) {
        AUTO_FREE char *state = alloc_format("%s does not connect it to this planlatch",
                                             missing.list[missing.count - 1].path);
        return finding(agent->name, state, setup);
    }
    if (!agent->check(folder, &error))
        return finding(agent->name, error.message, "mend that, and start the agent afresh");
    return finding(agent->name, "connected", NULL);
}

static bool check_proxy(void) {
    AUTO_PAGE_ADDRESS struct page_address address = page_address_load();
    if (!address.url)
        return true;
    struct proxy_finding found = proxy_check(&address);
    AUTO_FREE char *link = alloc_format("page at %s", address.url);
    return finding(link, found.state, found.fix);
}

int doctor_run(const char *socket) {
    output_start(false);
    bool ok = check_daemon(socket);
    ok &= check_proxy();
    for (const struct agent *const *agent = agents; *agent; agent++) {
        if (agent_is_installed(*agent))
            ok &= check_agent(*agent, socket);
        else
            printf("-       %s: not installed\n", (*agent)->name);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
