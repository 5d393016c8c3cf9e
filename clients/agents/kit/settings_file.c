#include "settings_file.h"

#include "clients/base/buffer.h"
#include "json_text.h"
#include "proto/support/alloc.h"

#include <planlatch/framing.h>
#include <string.h>

#define BOM "\xEF\xBB\xBF"

static json_t *parse(const struct file_contents *contents, struct planlatch_error *error) {
    if (planlatch_text_is_blank(file_text(contents)))
        return json_object();
    AUTO_FREE char *copy = alloc_string(file_text(contents));
    json_auto_t *json = planlatch_json_parse(copy, contents->length, JSON_REJECT_DUPLICATES, error);
    if (!json)
        return NULL;
    if (!json_is_object(json)) {
        planlatch_fail(error, PLANLATCH_ERROR_PARSE, "not a JSON object");
        return NULL;
    }
    return TAKE(json);
}

bool settings_file_read(struct settings_file *file, const char *folder,
                        struct planlatch_error *error) {
    file->path = alloc_format("%s/settings.json", folder);
    file->backup_path = alloc_format("%s.before-planlatch", file->path);
    if (!change_read(file->path, &file->text, error) ||
        !change_read(file->backup_path, &file->backup_text, error))
        return false;
    file->original = parse(&file->text, error);
    if (!file->original)
        return planlatch_fail(
            error, error->code,
            "%s is %s. It was left as it is; mend it (comments and trailing commas "
            "are not JSON) and try again",
            file->path, error->message);
    file->json = json_deep_copy(file->original);
    file->backup = file->backup_text.data ? parse(&file->backup_text, NULL) : NULL;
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

/* In the file's own indentation and line endings, and with its BOM. */
static char *render(const struct settings_file *file) {
    const char *old = file->text.data ? file->text.data : "";
    const char *second_line = strchr(old, '\n');
    struct planlatch_text indent = {second_line ? second_line + 1 : "", 0};
    indent.length = strspn(indent.data, " \t");
    if (!indent.length)
        indent = planlatch_text_of("  ");

    struct buffer out = {0};
    buffer_add_string(&out, strncmp(old, BOM, strlen(BOM)) == 0 ? BOM : "");
    const char *ending = strstr(old, "\r\n") ? "\r\n" : "\n";
    AUTO_FREE char *dumped = json_text_indented(file->json, 1);
    struct planlatch_text line, rest = planlatch_text_of(dumped);
    while (planlatch_text_next_line(&rest, &line)) {
        for (; line.data[0] == ' '; line.data++, line.length--)
            buffer_add(&out, indent);
        buffer_add(&out, line);
        buffer_add_string(&out, ending);
    }
    return buffer_take(&out);
}

static bool add_rendered(const struct settings_file *file, struct changes *changes,
                         struct planlatch_error *error) {
    AUTO_FREE char *text = render(file);
    return changes_add(changes, file->path, planlatch_text_of(text), CHANGE_OF_AGENT_FILE, error);
}

bool settings_file_install(const struct settings_file *file, bool back_up, struct changes *changes,
                           struct planlatch_error *error) {
    if (json_equal(file->json, file->original))
        return true;
    /* An empty backup stands for a file that was not there. */
    struct planlatch_text backup = file->text.data ? file_text(&file->text) : planlatch_text_of("");
    if (back_up && !changes_add(changes, file->backup_path, backup, CHANGE_OF_BACKUP, error))
        return false;
    return add_rendered(file, changes, error);
}

bool settings_file_remove(const struct settings_file *file, struct changes *changes,
                          struct planlatch_error *error) {
    if (json_equal(file->json, file->original))
        return true;
    if (!json_equal(file->json, file->backup))
        return add_rendered(file, changes, error);
    struct planlatch_text gone = {0};
    char target;
    bool was_missing = !file->backup_text.length && readlink(file->path, &target, 1) < 0;
    struct planlatch_text restored = was_missing ? gone : file_text(&file->backup_text);
    if (!changes_add(changes, file->path, restored, CHANGE_OF_AGENT_FILE, error))
        return false;
    return changes_add(changes, file->backup_path, gone, CHANGE_OF_BACKUP, error);
}
