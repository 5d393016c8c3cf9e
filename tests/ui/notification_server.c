/* Stands in for a desktop's notification server, and prints each call as a line of JSON. Its own
 * method Click stands in for a person. With an argument, it is the desktop portal too. */
#include "clients/base/print_json.h"

#include <systemd/sd-bus.h>

static void print(json_t *call) {
    print_json(call);
    fflush(stdout);
    json_decref(call);
}

static int on_call(sd_bus_message *call, void *context, sd_bus_error *error) {
    (void)error;
    uint32_t *count = context, number;
    const char *application, *icon, *summary, *body;
    if (sd_bus_message_is_method_call(call, NULL, "Notify") &&
        sd_bus_message_read(call, "susss", &application, &number, &icon, &summary, &body) > 0) {
        print(json_pack("{si ss ss}", "shown", ++*count, "summary", summary, "body", body));
        return sd_bus_reply_method_return(call, "u", *count);
    }
    if (sd_bus_message_is_method_call(call, NULL, "CloseNotification") &&
        sd_bus_message_read(call, "u", &number) > 0) {
        print(json_pack("{si}", "closed", number));
        return sd_bus_reply_method_return(call, "");
    }
    if (sd_bus_message_is_method_call(call, NULL, "Click") &&
        sd_bus_message_read(call, "u", &number) > 0) {
        sd_bus_emit_signal(sd_bus_message_get_bus(call), sd_bus_message_get_path(call),
                           "org.freedesktop.Notifications", "ActionInvoked", "us", number,
                           "default");
        return sd_bus_reply_method_return(call, "");
    }
    return 0;
}

static int on_portal_call(sd_bus_message *call, void *context, sd_bus_error *error) {
    (void)context, (void)error;
    const char *window, *link;
    if (!sd_bus_message_is_method_call(call, "org.freedesktop.portal.OpenURI", "OpenURI") ||
        !sd_bus_message_has_signature(call, "ssa{sv}") ||
        sd_bus_message_read(call, "ss", &window, &link) <= 0)
        return 0;
    print(json_pack("{ss}", "opened", link));
    return sd_bus_reply_method_return(call, "o", "/org/freedesktop/portal/desktop/request/1/t");
}

int main(int argc, char **argv) {
    (void)argv;
    sd_bus *bus;
    uint32_t count = 0;
    if (sd_bus_open_user(&bus) < 0 ||
        sd_bus_add_object(bus, NULL, "/org/freedesktop/Notifications", on_call, &count) < 0 ||
        sd_bus_request_name(bus, "org.freedesktop.Notifications", 0) < 0)
        return 1;
    if (argc > 1 && (sd_bus_add_object(bus, NULL, "/org/freedesktop/portal/desktop", on_portal_call,
                                       NULL) < 0 ||
                     sd_bus_request_name(bus, "org.freedesktop.portal.Desktop", 0) < 0))
        return 1;
    fputs("ready\n", stderr);
    for (int status; (status = sd_bus_process(bus, NULL)) >= 0;)
        if (status == 0)
            sd_bus_wait(bus, UINT64_MAX);
    sd_bus_unref(bus);
    return 0;
}
