#include "clients/agents/registry.h"
#include "clients/base/services/service_status.h"
#include "clients/base/system/program.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "installer.h"
#include "obstacles.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/auto_client.h"
#include "proxy_check.h"
#include "service.h"
#include "setup.h"

#include <planlatch/link.h>
#include <planlatch/paths.h>
#include <planlatch/request.h>
#include <string.h>

#define DOCTOR_TIMEOUT_MS 3000
#define STORE_TIMEOUT_MS 10000

static void print_line(enum tone tone, const char *label, const char *link, const char *text) {
    AUTO_FREE char *padded = alloc_format("%-6s", label);
    AUTO_FREE char *safe = safe_line(planlatch_text_of(text));
    output_toned(tone, padded);
    printf("  %s: %s\n", link, safe);
}

/* With a fix, the link is broken. Gives whether it is sound. */
static bool finding(const char *link, const char *state, const char *fix) {
    print_line(fix ? TONE_BAD : TONE_GOOD, fix ? "broken" : "ok", link, state);
    if (fix)
        print_line(TONE_PLAIN, "", "fix", fix);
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

/* Sends a real item through the daemon, takes it back, and deletes it where the socket allows. It
 * is no plan, which would start the scripts that review plans. */
static bool try_store(const char *socket, struct planlatch_error *error) {
    char id[PLANLATCH_ID_SIZE];
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, error);
    if (!client || !planlatch_id_generate(id, error))
        return false;
    json_t *question = json_pack("{ss ss ss s{s[{ss}]}}", "requestId", id, "kind", "question",
                                 "agent", "planlatch doctor", "ask", "questions", "text",
                                 "A trial by planlatch doctor. It needs no answer.");
    if (!planlatch_client_send(client, "item.ask", question, error))
        return false;
    json_auto_t *target = json_pack("{ss}", "requestId", id);
    json_auto_t *cancelled =
        planlatch_client_call(client, "item.cancel", json_incref(target), STORE_TIMEOUT_MS, error);
    /* If the question was refused, its reply says why. */
    json_auto_t *reply = NULL;
    if (!cancelled || !planlatch_client_receive(client, &reply, STORE_TIMEOUT_MS, error))
        return false;
    if (!reply)
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "a trial question got no reply");
    json_auto_t *result = planlatch_reply_result(reply, error);
    json_auto_t *deleted = result
                               ? planlatch_client_call(client, "history.delete",
                                                       json_incref(target), STORE_TIMEOUT_MS, error)
                               : NULL;
    return deleted || (result && error->code == PLANLATCH_ERROR_NOT_ALLOWED);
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

    bool ok = try_store(path, &error)
                  ? finding("store", "it took a trial question, which was then withdrawn", NULL)
                  : finding("store", error.message,
                            "check the disk of the state folder, and the daemon's log");
    json_auto_t *sessions = call(path, "session.list", &error);
    if (!sessions && error.code == PLANLATCH_ERROR_NOT_ALLOWED)
        return finding("socket", "this is an agent socket, so plans are answered elsewhere",
                       NULL) &&
               ok;
    ok &= check_agent_socket(path);
    if (managed)
        ok &= service_is_enabled()
                  ? finding("service", "enabled", NULL)
                  : finding("service", "not enabled, so the daemon will not come back by itself",
                            "run 'planlatch setup'");
    return ok;
}

static bool tell_obstacle(const struct agent *agent, const struct planlatch_error *obstacle) {
    if (obstacle->code != CHECK_NEXT_STEP)
        return finding(agent->name, obstacle->message, "mend that, and start the agent afresh");
    print_line(TONE_WARNING, "next", agent->name, obstacle->message);
    return true;
}

static bool check_installed(const struct agent *agent, const struct installation *installation,
                            struct planlatch_error *error) {
    AUTO_CHANGES struct changes missing = {0};
    if (!installer_add(agent->setup, installation, &missing, error))
        return false;
    if (missing.obstacle.code)
        return planlatch_fail(error, missing.obstacle.code, "%s", missing.obstacle.message);
    return !missing.count || planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND,
                                            "%s does not connect it to this planlatch",
                                            missing.list[missing.count - 1].path);
}

static bool check_connection(const struct agent *agent, const char *socket) {
    struct planlatch_error error;
    for (int route = 0; route < PROGRAM_ROUTES; route++) {
        AUTO_INSTALLATION struct installation installation = {0};
        if (!installation_init(&installation, agent, socket, route, &error) ||
            !check_installed(agent, &installation, &error))
            continue;
        if (!obstacles_check(agent->setup, &installation, &error))
            return tell_obstacle(agent, &error);
        const char *shortfall = agent->setup->shortfall ? agent->setup->shortfall() : NULL;
        if (shortfall)
            print_line(TONE_WARNING, "note", agent->name, shortfall);
        return shortfall || finding(agent->name, "connected", NULL);
    }
    AUTO_FREE char *fix = alloc_format(
        "%srun 'planlatch setup %s'",
        error.code == PLANLATCH_ERROR_NOT_FOUND ? "" : "mend that, then ", agent->name);
    return finding(agent->name, error.message, fix);
}

static struct planlatch_text first_version_in(const char *text) {
    text += strcspn(text, "0123456789");
    size_t length = strcspn(text, " ,");
    return (struct planlatch_text){text, length - (length && text[length - 1] == '.')};
}

static void note_untested_version(const struct agent *agent) {
    AUTO_FREE char *line =
        program_ask((const char *[]){agent->program, "--version", NULL}, "", ".");
    struct planlatch_text found = first_version_in(line ? line : "");
    struct planlatch_text tested = planlatch_text_of(agent->version_tested);
    if (!found.length || planlatch_text_equal(found, tested))
        return;
    AUTO_FREE char *text =
        alloc_format("this is version %.*s, and planlatch was tested with %.*s", (int)found.length,
                     found.data, (int)tested.length, tested.data);
    print_line(TONE_WARNING, "note", agent->name, text);
}

#ifdef WITH_WEB
static bool check_proxy(void) {
    AUTO_PAGE_ADDRESS struct page_address address = page_address_load();
    if (!address.url)
        return true;
    struct proxy_finding found = proxy_check(&address);
    AUTO_FREE char *link = alloc_format("page at %s", address.url);
    bool ok = finding(link, found.state, found.fix);
    if (!address.has_proxy_socket)
        print_line(
            TONE_WARNING, "note", link,
            "another user who took its port would get your devices' secrets; use --proxy-socket");
    return ok;
}
#endif

static bool check_services(const char *socket) {
    json_auto_t *findings = service_status_findings(socket);
    bool ok = true;
    size_t i;
    const json_t *found;
    json_array_foreach (findings, i, found)
        ok &= finding(fields_peek(found, "service").data, fields_peek(found, "state").data,
                      fields_peek(found, "fix").data);
    return ok;
}

int doctor_run(const char *socket) {
    output_start(false);
    bool ok = check_daemon(socket);
#ifdef WITH_WEB
    ok &= check_proxy();
#endif
    ok &= check_services(socket);
    for (const struct agent *const *agent = agents; *agent; agent++) {
        if (agent_is_installed(*agent)) {
            ok &= check_connection(*agent, socket);
            note_untested_version(*agent);
        } else {
            print_line(TONE_PLAIN, "-", (*agent)->name,
                       (*agent)->program ? "not installed" : "needs no setup");
        }
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
