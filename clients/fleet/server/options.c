#include "options.h"

#include "clients/base/system/file.h"
#include "clients/fleet/wire/wire.h"
#include "proto/support/alloc.h"
#include "tls_workarounds.h"

#include <string.h>

#define WRITE_PATIENCE_MS 10000
#define TOKEN "NATS USER JWT"
#define SEED "USER NKEY SEED"

char *options_public_urls(const char *urls) {
    AUTO_FREE char *copy = alloc_format("%s", urls);
    struct buffer out = {0};
    for (char *rest = copy, *url; (url = strtok_r(NULL, ", ", &rest));) {
        const char *scheme_end = strstr(url, "://"), *at = strrchr(url, '@');
        int kept = at && scheme_end && scheme_end < at ? (int)(scheme_end + 3 - url) : 0;
        buffer_add_format(&out, "%s%.*s%s", out.length ? "," : "", kept, url, at ? at + 1 : url);
    }
    return buffer_take(&out);
}

static bool refuse(struct planlatch_error *error, const char *problem) {
    return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "--server %s", problem);
}

static bool set_servers(struct server_options *options, const char *urls,
                        struct planlatch_error *error) {
    AUTO_FREE char *copy = alloc_format("%s", urls);
    for (char *rest = copy, *url; (url = strtok_r(NULL, ", ", &rest));) {
        bool is_secure = strncasecmp(url, "tls://", 6) == 0;
        if (strstr(url, "://") && !is_secure && strncasecmp(url, "nats://", 7) != 0)
            return refuse(error, "takes addresses that start with nats:// or tls://");
        if (options->url_count == SERVER_URLS_MAX)
            return refuse(error, "takes at most 16 addresses");
        /* The library reads tls:// as a wish, and would go on without. */
        if (is_secure)
            natsOptions_SetSecure(options->nats, true);
        options->urls[options->url_count++] = alloc_format("%s", url);
    }
    return options->url_count || refuse(error, "names no address");
}

/* The first line with text after the one that opens the block. */
static char *read_block(const char *path, const char *name, struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents contents = {0};
    if (!file_read(path, 1 << 20, &contents, error))
        return NULL;
    AUTO_FREE char *opening = alloc_format("BEGIN %s", name);
    struct planlatch_text line, rest = planlatch_text_of(strcasestr(contents.data, opening));
    planlatch_text_next_line(&rest, &line);
    while (planlatch_text_next_line(&rest, &line))
        if (!planlatch_text_is_blank(line))
            return alloc_string(planlatch_text_trim(line));
    planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "%s has no %s", path, name);
    return NULL;
}

static natsStatus fail_with(const struct planlatch_error *error, char **problem) {
    *problem = alloc_format("%s", error->message);
    return NATS_ERR;
}

static natsStatus give_token(char **token, char **problem, void *path) {
    struct planlatch_error error;
    *token = read_block(path, TOKEN, &error);
    return *token ? NATS_OK : fail_with(&error, problem);
}

static natsStatus sign(char **problem, unsigned char **signature, int *length, const char *nonce,
                       void *path) {
    struct planlatch_error error;
    AUTO_FREE char *seed = read_block(path, SEED, &error);
    return seed ? nats_Sign(seed, nonce, signature, length) : fail_with(&error, problem);
}

/* libnats can read a credentials file too, but not one with CRLF line ends. Each connection reads
 * the file again, so that it can be renewed. */
static bool set_credentials(natsOptions *options, const char *path, struct planlatch_error *error) {
    AUTO_FREE char *token = read_block(path, TOKEN, error);
    AUTO_FREE char *seed = token ? read_block(path, SEED, error) : NULL;
    natsOptions_SetUserCredentialsCallbacks(options, give_token, (void *)path, sign, (void *)path);
    return seed != NULL;
}

static bool set_files(natsOptions *options, const struct fleet_server *server,
                      struct planlatch_error *error) {
    if (server->credentials && !set_credentials(options, server->credentials, error))
        return false;
    AUTO_CONTENTS struct file_contents certificates = {0};
    if (server->authority && !file_read(server->authority, 8 << 20, &certificates, error))
        return false;
    if (server->authority &&
        (natsOptions_SetSecure(options, true) != NATS_OK ||
         natsOptions_LoadCATrustedCertificates(options, server->authority) != NATS_OK))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "%s holds no certificate in PEM form", server->authority);
    return true;
}

const struct server_options *options_load(const struct fleet_server *server,
                                          struct planlatch_error *error) {
    static struct server_options options;
    tls_workarounds_init();
    natsOptions *nats = NULL;
    natsOptions_Create(&nats);
    options.nats = alloc_check(nats);
    AUTO_FREE char *inbox = wire_inbox(server->machine);
    natsOptions_SetCustomInboxPrefix(nats, inbox);
    natsOptions_SetName(nats, server->machine ? server->machine : "reviewer");
    natsOptions_SetAllowReconnect(nats, false); /* each connection starts from a full replay */
    natsOptions_SetIgnoreDiscoveredServers(nats, true); /* an attempt is for one address */
    natsOptions_SetSendAsap(nats, true);
    natsOptions_SetWriteDeadline(nats, WRITE_PATIENCE_MS);
    bool ok = set_servers(&options, server->urls, error) && set_files(nats, server, error);
    return ok ? &options : NULL;
}
