#include "clients/cli/command.h"
#include "clients/fleet/client.h"
#include "clients/fleet/review/known_keys.h"
#include "clients/fleet/review/review.h"
#include "clients/fleet/server/account.h"
#include "clients/fleet/share/share.h"
#include "clients/fleet/wire/seal.h"
#include "proto/support/alloc.h"

#include <limits.h>
#include <pwd.h>
#include <string.h>

static bool read_server(const struct invocation *invocation, struct fleet_server *server) {
    *server = (struct fleet_server){
        .urls = invocation_option_or_variable(invocation, "server", "NATS_URL"),
        .credentials = invocation_option_or_variable(invocation, "creds", "NATS_CREDS"),
        .authority = invocation_option_or_variable(invocation, "ca", "NATS_CA"),
    };
    if (!server->urls)
        complain("fleet %s needs --server URL", invocation->operands[0]);
    return server->urls;
}

static const char *short_host_name(void) {
    static char name[HOST_NAME_MAX + 1];
    gethostname(name, HOST_NAME_MAX);
    name[strcspn(name, ".")] = '\0';
    return name;
}

static bool check_name(const char *name) {
    bool ok = wire_is_name(planlatch_text_of(name));
    if (!ok)
        complain("a name has 1 to 63 letters, digits, - and _, which \"%s\" has not", name);
    return ok;
}

static bool read_key(const char *typed, struct hash *key) {
    unsigned char for_sealing[crypto_box_PUBLICKEYBYTES];
    return hash_parse(planlatch_text_trim(planlatch_text_of(typed)), key) &&
           keys_for_sealing(key, for_sealing);
}

static bool add_keys(json_t *trusted, char *const *typed) {
    for (; *typed; typed++) {
        struct hash key;
        if (!read_key(*typed, &key)) {
            complain("\"%s\" is not a key; 'planlatch fleet key' prints a reviewer's", *typed);
            return false;
        }
        json_array_append_new(trusted, json_string(key.hex));
    }
    return true;
}

static int share(const struct invocation *invocation) {
    struct fleet_server server;
    json_auto_t *trusted = json_array();
    if (!read_server(invocation, &server) || !add_keys(trusted, invocation->repeats) ||
        !add_keys(trusted, invocation->operands + 1))
        return EXIT_USAGE;
    if (!invocation->repeats[0]) {
        complain("fleet share needs --trust KEY; 'planlatch fleet key' prints a reviewer's");
        return EXIT_USAGE;
    }
    if (json_array_size(trusted) > SEAL_RECIPIENTS_MAX) {
        complain("a machine can trust at most %d keys", SEAL_RECIPIENTS_MAX);
        return EXIT_USAGE;
    }
    const char *name = invocation_option(invocation, "name");
    server.machine = name ? name : short_host_name();
    if (!check_name(server.machine))
        return EXIT_USAGE;
    struct planlatch_error error;
    struct fleet_setup setup = {invocation->socket, &server, &share_role, .trusted = trusted};
    if (!keys_load_machine(&setup.signer, &error))
        return complain_of(&error);
    struct share role = {.address = address_of(server.machine, &setup.signer.public, ""),
                         .trusted = trusted};
    return fleet_client_run(&setup, &role.io);
}

static int review(const struct invocation *invocation) {
    struct fleet_server server;
    if (!read_server(invocation, &server))
        return EXIT_USAGE;
    const struct passwd *user = getpwuid(geteuid());
    AUTO_FREE char *usual =
        alloc_format("%s@%s", user ? user->pw_name : "someone", short_host_name());
    const char *name = invocation_option(invocation, "name");
    json_auto_t *as_text = json_string(name ? name : usual);
    if (json_string_length(as_text) < 1 || json_string_length(as_text) > 200) {
        complain("a reviewer's --name is UTF-8 text of 1 to 200 bytes");
        return EXIT_USAGE;
    }
    struct planlatch_error error;
    struct fleet_setup setup = {invocation->socket, &server, .role = &review_role};
    if (!keys_load_reviewer(&setup.signer, &error))
        return complain_of(&error);
    struct reviewer role = {.name = json_string_value(as_text), .key = setup.signer.public};
    return fleet_client_run(&setup, &role.io);
}

static int accept_key(const struct invocation *invocation) {
    const char *name = invocation_option(invocation, "name"), *typed = invocation->operands[1];
    struct hash key;
    if (!name || !typed || invocation->operands[2] || !read_key(typed, &key)) {
        complain(
            "fleet accept needs --name NAME and one key; 'planlatch doctor' prints a machine's");
        return EXIT_USAGE;
    }
    if (!check_name(name))
        return EXIT_USAGE;
    struct planlatch_error error;
    struct address machine = address_of(name, &key, "");
    return known_keys_accept(&machine, &error) ? EXIT_SUCCESS : complain_of(&error);
}

static int print_key(const struct invocation *invocation) {
    (void)invocation;
    struct planlatch_error error;
    struct signer signer;
    if (!keys_load_reviewer(&signer, &error))
        return complain_of(&error);
    puts(signer.public.hex);
    return EXIT_SUCCESS;
}

static int print_account(const struct invocation *invocation) {
    const char *name = invocation_option(invocation, "name");
    if (!name)
        complain("fleet account needs --name NAME");
    return name && check_name(name) ? account_print(name, invocation_option(invocation, "reviewer"))
                                    : EXIT_USAGE;
}

static int command_fleet(const struct invocation *invocation) {
    static const struct command_binding actions[] = {{"share", share},
                                                     {"review", review},
                                                     {"key", print_key},
                                                     {"accept", accept_key},
                                                     {"account", print_account}};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (strcasecmp(actions[i].name, invocation->operands[0]) != 0)
            continue;
        bool takes_key = actions[i].handle == accept_key;
        if (actions[i].handle == share ||
            ((takes_key || !invocation->operands[1]) && !invocation->repeats[0]))
            return actions[i].handle(invocation);
        complain("unexpected argument \"%s\"",
                 invocation->repeats[0] ? "--trust" : invocation->operands[1]);
        return EXIT_USAGE;
    }
    complain("fleet needs %s, not \"%s\"", invocation->command->operands, invocation->operands[0]);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {{"fleet", command_fleet}, {0}};
    return command_main(argc, argv, bindings);
}
