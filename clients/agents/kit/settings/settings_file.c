#include "settings_file.h"

#include "jsonc.h"
#include "jsonc_edit.h"
#include "proto/support/alloc.h"

/* An empty backup stands for a file that was not there, so an empty file needs another. */
#define BACKUP_OF_EMPTY_FILE "// The file was empty before planlatch.\n"

bool settings_file_read(struct settings_file *file, const char *folder, const char *name,
                        struct planlatch_error *error) {
    file->path = alloc_format("%s/%s", folder, name);
    file->backup_path = alloc_format("%s.before-planlatch", file->path);
    if (!change_read(file->path, &file->text, error) ||
        !change_read(file->backup_path, &file->backup_text, error))
        return false;
    file->original = jsonc_parse(file_text(&file->text), error);
    if (!file->original)
        return planlatch_fail(error, error->code,
                              "%s is %s. It was left as it is; mend it and try again", file->path,
                              error->message);
    file->json = json_deep_copy(file->original);
    file->backup = file->backup_text.data ? jsonc_parse(file_text(&file->backup_text), NULL) : NULL;
    return true;
}

void settings_file_deinit(struct settings_file *file) {
    free(file->path);
    free(file->backup_path);
    file_contents_deinit(&file->text);
    file_contents_deinit(&file->backup_text);
    json_decref(file->original);
    json_decref(file->backup);
    json_decref(file->json);
}

json_t *settings_file_member(const struct settings_file *file, json_t *parent, const char *name,
                             json_type type, struct planlatch_error *error) {
    json_t *member = json_object_get(parent, name);
    if (!member || json_is_null(member)) {
        member = type == JSON_ARRAY ? json_array() : json_object();
        json_object_set_new(parent, name, member);
    }
    if (json_typeof(member) == type)
        return member;
    planlatch_fail(error, PLANLATCH_ERROR_PARSE,
                   "\"%s\" in %s is not %s, so the file was left as it is", name, file->path,
                   type == JSON_ARRAY ? "a list" : "an object");
    return NULL;
}

static void put_back(json_t *object, const json_t *earlier, const char *name) {
    if (json_object_get(earlier, name))
        json_object_set(object, name, json_object_get(earlier, name));
    else
        json_object_del(object, name);
}

void settings_file_put_back(struct settings_file *file, const char *group, const char *member) {
    json_t *members = json_object_get(file->json, group);
    const json_t *earlier = json_object_get(file->backup, group);
    put_back(members, earlier, member);
    if (members && !json_object_size(members) && !json_is_object(earlier))
        put_back(file->json, file->backup, group);
}

static bool add_edited(const struct settings_file *file, struct changes *changes,
                       struct planlatch_error *error) {
    AUTO_FREE char *text = jsonc_edit(file_text(&file->text), file->json);
    return changes_add(changes, file->path, planlatch_text_of(text), CHANGE_OF_AGENT_FILE, error);
}

/* Where plain JSON is wanted, anything more is refused. Lesser slips are connected, and named. */
static bool check_agent_can_read(const struct settings_file *file, int extras,
                                 struct changes *changes, struct planlatch_error *error) {
    AUTO_JSONC struct jsonc jsonc = jsonc_scan(file_text(&file->text));
    int unread = jsonc.extras & ~extras;
    if (!unread)
        return true;
    bool refuses = unread != JSONC_BOM && !(extras & JSONC_COMMENTS);
    planlatch_fail(refuses ? error : &changes->obstacle, PLANLATCH_ERROR_PARSE,
                   "%s has %s, so its agent cannot read it%s", file->path,
                   unread & JSONC_COMMENTS          ? "comments"
                   : unread & JSONC_TRAILING_COMMAS ? "a trailing comma"
                                                    : "a byte order mark",
                   refuses ? ". It was left as it is" : "");
    return !refuses;
}

bool settings_file_install(const struct settings_file *file, int extras, struct changes *changes,
                           struct planlatch_error *error) {
    if (!check_agent_can_read(file, extras, changes, error))
        return false;
    if (json_equal(file->json, file->original))
        return true;
    struct planlatch_text backup = file_text(&file->text);
    if (!backup.length)
        backup = planlatch_text_of(backup.data ? BACKUP_OF_EMPTY_FILE : "");
    if (!file->has_our_hooks &&
        !changes_add(changes, file->backup_path, backup, CHANGE_OF_BACKUP, error))
        return false;
    return add_edited(file, changes, error);
}

/* Absent if there was no file. */
static struct planlatch_text text_before_planlatch(const struct settings_file *file) {
    struct planlatch_text backup = file_text(&file->backup_text);
    char target;
    if (!backup.length && readlink(file->path, &target, 1) < 0)
        return (struct planlatch_text){0};
    return planlatch_text_is(backup, BACKUP_OF_EMPTY_FILE) ? planlatch_text_of("") : backup;
}

static bool have_same_comments(struct planlatch_text a, struct planlatch_text b) {
    AUTO_JSONC struct jsonc first = jsonc_scan(a);
    AUTO_JSONC struct jsonc second = jsonc_scan(b);
    return planlatch_text_equal(buffer_text(&first.comments), buffer_text(&second.comments));
}

bool settings_file_remove(const struct settings_file *file, struct changes *changes,
                          struct planlatch_error *error) {
    if (json_equal(file->json, file->original))
        return true;
    struct planlatch_text before = text_before_planlatch(file);
    if (!json_equal(file->json, file->backup) ||
        !have_same_comments(before, file_text(&file->text)))
        return add_edited(file, changes, error);
    return changes_add(changes, file->path, before, CHANGE_OF_AGENT_FILE, error) &&
           changes_add(changes, file->backup_path, (struct planlatch_text){0}, CHANGE_OF_BACKUP,
                       error);
}
