#include "devices.h"

#include "clients/base/complain.h"
#include "clients/base/system/file.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/framing.h>
#include <planlatch/paths.h>
#include <sodium.h>
#include <string.h>
#include <sys/file.h>

#define NAME_BYTES_MAX 40
#define CODE_LENGTH 32
#define SECRET_LENGTH 64
#define STRUCK_OUT '-'
#define ADVICE "mend it, or delete the file and pair your devices again"
#define MINUTE_MS ((int64_t)60 * 1000)
#define DAY_MS (MINUTE_MS * 60 * 24)

struct registry {
    char *path;
    int lock;
    json_t *whole, *devices, *invitations;
};

#define AUTO_REGISTRY CLEANUP(registry_deinit)

static void registry_deinit(struct registry *registry) {
    free(registry->path);
    cleanup_descriptor(&registry->lock);
    json_decref(registry->whole);
}

char *devices_folder(struct planlatch_error *error) {
    return file_state_path("web", error);
}

/* False if an entry is damaged. */
static bool drop_expired_and_revoked(json_t *entries, const char *time_name, int64_t age_ms) {
    for (size_t i = json_array_size(entries); i-- > 0;) {
        const json_t *entry = json_array_get(entries, i);
        const char *hash = fields_peek(entry, "hash").data;
        int64_t time = fields_peek_time(entry, time_name);
        if (!hash || !time || !fields_peek(entry, "name").length)
            return false;
        if (strchr(hash, STRUCK_OUT) || time < planlatch_time_now() - age_ms)
            json_array_remove(entries, i);
    }
    return true;
}

static bool load(struct registry *registry, bool to_change, struct planlatch_error *error) {
    *registry = (struct registry){.lock = -1};
    AUTO_FREE char *folder = devices_folder(error);
    if (!folder || (to_change && !planlatch_make_dirs(folder, error)))
        return false;
    registry->path = alloc_format("%s/devices.json", folder);
    if (to_change) {
        registry->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (registry->lock < 0 || flock(registry->lock, LOCK_EX) < 0)
            return file_fail_to_change(folder, error);
    }
    bool is_new = access(registry->path, F_OK) < 0 && errno == ENOENT;
    registry->whole =
        is_new ? json_pack("{s[] s[]}", "devices", "invitations") : file_read_json(registry->path);
    registry->devices = json_object_get(registry->whole, "devices");
    registry->invitations = json_object_get(registry->whole, "invitations");
    if (!json_is_array(registry->devices) || !json_is_array(registry->invitations))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "%s cannot be read as a JSON list of devices; " ADVICE,
                              registry->path);
    if (!drop_expired_and_revoked(registry->devices, "usedAt", DEVICE_UNUSED_DAYS_MAX * DAY_MS) ||
        !drop_expired_and_revoked(registry->invitations, "madeAt",
                                  DEVICE_INVITATION_MINUTES * MINUTE_MS))
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "an entry of %s lacks a name, a hash or an RFC 3339 time; " ADVICE,
                              registry->path);
    return true;
}

static bool save(const struct registry *registry, struct planlatch_error *error) {
    /* Unless its folder is synced, a power cut may bring an older file back. */
    return file_replace_with_json(registry->path, registry->whole, error) &&
           (fsync(registry->lock) == 0 || file_fail_to_change(registry->path, error));
}

static json_t *hash_of(const char *secret) {
    unsigned char hash[crypto_hash_sha256_BYTES];
    char hex[2 * sizeof hash + 1];
    crypto_hash_sha256(hash, (const unsigned char *)secret, strlen(secret));
    return json_string(sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
}

/* The array's size if there is none. A time that depends on a hash gives no secret away. */
static size_t index_of(const json_t *entries, const char *member, const char *value) {
    size_t i = 0;
    for (; i < json_array_size(entries); i++) {
        const char *own = fields_peek(json_array_get(entries, i), member).data;
        if (own && strcasecmp(own, value) == 0)
            break;
    }
    return i;
}

static size_t index_of_secret(const json_t *entries, const char *secret) {
    json_auto_t *hash = hash_of(secret ? secret : "");
    return index_of(entries, "hash", json_string_value(hash));
}

static json_t *named(const struct registry *registry, const char *name) {
    return json_array_get(registry->devices, index_of(registry->devices, "name", name));
}

static char *choose_name(const struct registry *registry, const char *typed,
                         struct planlatch_error *error) {
    AUTO_FREE char *name =
        alloc_string(planlatch_text_trim(planlatch_text_of(typed ? typed : "phone")));
    for (int number = 2; !typed && named(registry, name); number++) {
        free(name);
        name = alloc_format("phone-%d", number);
    }
    AUTO_FREE char *safe = safe_line(planlatch_text_of(name));
    if (!*name || strlen(name) > NAME_BYTES_MAX || strcmp(safe, name) != 0)
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "a device's name is plain text of up to %d bytes", NAME_BYTES_MAX);
    else if (named(registry, name))
        planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                       "a device is called %s already; revoke it, or choose another name", name);
    else
        return TAKE(name);
    return NULL;
}

static json_t *now(void) {
    return planlatch_time_encode(planlatch_time_now());
}

json_t *devices_invite(const char *typed_name, struct planlatch_error *error) {
    AUTO_REGISTRY struct registry registry;
    AUTO_FREE char *name =
        load(&registry, true, error) ? choose_name(&registry, typed_name, error) : NULL;
    char code[CODE_LENGTH + 1];
    if (!name || !id_fill_random(code, sizeof code, error))
        return NULL;
    json_array_remove(registry.invitations, index_of(registry.invitations, "name", name));
    json_array_append_new(registry.invitations, json_pack("{ss so so}", "name", name, "hash",
                                                          hash_of(code), "madeAt", now()));
    return save(&registry, error) ? json_pack("{ss ss}", "name", name, "code", code) : NULL;
}

char *devices_pair(const char *code, struct planlatch_error *error) {
    AUTO_REGISTRY struct registry registry;
    char secret[SECRET_LENGTH + 1];
    if (!load(&registry, true, error) || !id_fill_random(secret, sizeof secret, error))
        return NULL;
    size_t at = index_of_secret(registry.invitations, code);
    json_auto_t *name =
        json_incref(json_object_get(json_array_get(registry.invitations, at), "name"));
    if (!name) {
        planlatch_fail(error, PLANLATCH_ERROR_NOT_ALLOWED,
                       "this link has been used, or has expired");
        return NULL;
    }
    json_array_remove(registry.invitations, at);
    json_array_append_new(registry.devices,
                          json_pack("{sO so so so}", "name", name, "hash", hash_of(secret),
                                    "pairedAt", now(), "usedAt", now()));
    return save(&registry, error) ? alloc_format("%s", secret) : NULL;
}

char *devices_identify(const char *secret) {
    AUTO_REGISTRY struct registry registry;
    if (!load(&registry, false, NULL))
        return NULL;
    struct planlatch_text name = fields_peek(
        json_array_get(registry.devices, index_of_secret(registry.devices, secret)), "name");
    return name.length ? alloc_string(name) : NULL;
}

bool devices_note_use(const char *name, struct planlatch_error *error) {
    AUTO_REGISTRY struct registry registry;
    if (!load(&registry, true, error))
        return false;
    fields_put_new(named(&registry, name), "usedAt", now());
    return save(&registry, error);
}

/* Spoils one digit of an entry's hash in place, which takes no room on the disk. */
static bool strike_out(const char *path, const json_t *entry) {
    if (!entry)
        return true;
    AUTO_CLOSE int fd = open(path, O_RDWR | O_CLOEXEC);
    AUTO_CONTENTS struct file_contents file = {0};
    if (fd < 0 || !file_read_fd(fd, path, PLANLATCH_LINE_MAX, &file, NULL))
        return false;
    const char *hash = strstr(file.data, fields_peek(entry, "hash").data);
    return hash && pwrite(fd, &(char){STRUCK_OUT}, 1, hash - file.data) == 1 && fsync(fd) == 0;
}

bool devices_revoke(const char *name, struct planlatch_error *error) {
    AUTO_REGISTRY struct registry registry;
    if (!load(&registry, true, error))
        return false;
    size_t device_at = index_of(registry.devices, "name", name),
           invitation_at = index_of(registry.invitations, "name", name);
    const json_t *device = json_array_get(registry.devices, device_at),
                 *invitation = json_array_get(registry.invitations, invitation_at);
    if (!device && !invitation)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "no device is called %s; 'planlatch devices' lists them", name);
    bool is_struck = strike_out(registry.path, device) && strike_out(registry.path, invitation);
    bool needs_room = !is_struck && (errno == ENOSPC || errno == EDQUOT);
    json_array_remove(registry.devices, device_at);
    json_array_remove(registry.invitations, invitation_at);
    if (save(&registry, error) || is_struck)
        return true;
    /* A file system that copies on write, such as btrfs, can only delete once it is full. */
    if (!needs_room || unlink(registry.path) < 0)
        return false;
    fsync(registry.lock);
    complain(
        "the disk is too full to revoke one device, so all are revoked; pair the others again");
    return true;
}

json_t *devices_list(struct planlatch_error *error) {
    AUTO_REGISTRY struct registry registry;
    if (!load(&registry, false, error))
        return NULL;
    for (size_t i = 0; i < json_array_size(registry.devices); i++)
        json_object_del(json_array_get(registry.devices, i), "hash");
    return json_incref(registry.devices);
}
