#include "service.h"

#include "clients/base/system/program.h"
#include "proto/support/alloc.h"
#include "proto/support/auto_client.h"

#define SOCKET_UNIT "planlatch.socket"
#define SERVICE_UNIT "planlatch.service"

#define SYSTEMCTL(quiet, ...)                                                                      \
    program_run((const char *[]){"systemctl", "--user", __VA_ARGS__, NULL}, quiet)

bool service_manager_is_there(void) {
    return SYSTEMCTL(true, "show-environment");
}

bool service_is_enabled(void) {
    return SYSTEMCTL(true, "is-enabled", SOCKET_UNIT);
}

static bool daemon_is_run_by_hand(const char *socket) {
    if (SYSTEMCTL(true, "is-active", SOCKET_UNIT))
        return false;
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, NULL);
    return client != NULL;
}

/* systemd finds the units by itself under /usr and ~/.local. Under another prefix, link them. */
static bool make_units_known(void) {
    if (SYSTEMCTL(false, "daemon-reload") && SYSTEMCTL(true, "cat", SOCKET_UNIT))
        return true;
    AUTO_FREE char *socket = program_path("../share/systemd/user/" SOCKET_UNIT);
    AUTO_FREE char *service = program_path("../share/systemd/user/" SERVICE_UNIT);
    AUTO_FREE char *socket_path = realpath(socket, NULL);
    AUTO_FREE char *service_path = realpath(service, NULL);
    return socket_path && service_path &&
           SYSTEMCTL(false, "--quiet", "--force", "link", socket_path, service_path);
}

static bool explain_by_hand(const char *cause) {
    AUTO_FREE char *daemon = program_path("planlatchd");
    printf("service: %s. Keep the daemon running yourself, in a spare terminal:\n  %s\n", cause,
           daemon);
    return true;
}

bool service_enable(const char *socket, bool dry_run) {
    if (!service_manager_is_there())
        return explain_by_hand("there is no systemd user manager here");
    if (dry_run) {
        puts("service: would enable and start " SOCKET_UNIT);
        return true;
    }
    if (!make_units_known())
        return explain_by_hand("the units are not installed (./install.sh installs them)");
    if (!SYSTEMCTL(false, "--quiet", "enable", SOCKET_UNIT))
        return false;
    if (daemon_is_run_by_hand(socket)) {
        puts("service: enabled from your next login; a daemon that was started by hand is running "
             "now");
        return true;
    }
    /* The restart is for an upgrade. Waiting agents ride it out. */
    if (!SYSTEMCTL(false, "start", SOCKET_UNIT) || !SYSTEMCTL(false, "try-restart", SERVICE_UNIT))
        return false;
    SYSTEMCTL(true, "try-restart", "planlatch-notify.service", "planlatch-web.service",
              "planlatch-push.service", "planlatch-fleet-share.service",
              "planlatch-fleet-review.service");
    puts("service: " SOCKET_UNIT " is enabled and listening");
    return true;
}

bool service_disable(bool dry_run) {
    /* These would start the socket again. */
    static const char *const users[] = {
        "planlatch-notify.service",      "planlatch-push.service",
        "planlatch-web.socket",          "planlatch-web.service",
        "planlatch-fleet-share.service", "planlatch-fleet-review.service"};
    for (size_t i = 0; !dry_run && i < COUNT_OF(users); i++)
        SYSTEMCTL(true, "disable", "--now", users[i]);
    if (!service_is_enabled())
        return true;
    if (!dry_run && !(SYSTEMCTL(false, "stop", SOCKET_UNIT, SERVICE_UNIT) &&
                      SYSTEMCTL(false, "--quiet", "disable", SOCKET_UNIT, SERVICE_UNIT)))
        return false;
    puts(dry_run ? "service: would stop and disable it" : "service: stopped and disabled");
    return true;
}
