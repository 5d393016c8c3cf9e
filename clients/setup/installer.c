#include "installer.h"

#include "clients/agents/kit/settings/hook_settings.h"
#include "clients/base/system/program.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <string.h>

/* The first line of an own file. */
#define MARK "Written by `planlatch setup`; `planlatch setup --remove` deletes it."

/* The program may be a link that an upgrade moves, so the adapter is found from it at each start.
 */
static char *adapter_loader(const char *adapter, const struct installation *installation,
                            struct planlatch_error *error) {
    AUTO_FREE char *path = program_data_path(adapter);
    if (access(path, R_OK) < 0) {
        planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                       "%s: %s; it comes with planlatch, in share/ beside its bin/", path,
                       strerror(errno));
        return NULL;
    }
    json_auto_t *constants =
        json_pack("{ss ss*}", "program", installation->program, "socket", installation->socket);
    AUTO_FREE char *constants_text = alloc_check(json_dumps(constants, 0));
    return alloc_format("import { existsSync, realpathSync } from \"node:fs\";\n"
                        "import { pathToFileURL } from \"node:url\";\n"
                        "const { program, socket } = %s;\n"
                        "async function attach(subject) {\n"
                        "  if (!existsSync(program)) return {};\n"
                        "  const installed = pathToFileURL(realpathSync(program));\n"
                        "  const adapter = new URL(\"../share/planlatch/%s\", installed);\n"
                        "  return (await import(adapter.href)).attach(subject, { socket });\n"
                        "}\n",
                        constants_text, adapter);
}

static char *text_of(const struct own_file *own, const struct installation *installation,
                     struct planlatch_error *error) {
    AUTO_FREE char *start = own->adapter    ? adapter_loader(own->adapter, installation, error)
                            : own->text_for ? own->text_for(installation, error)
                                            : alloc_format("%s", "");
    const char *end = own->comment_end ? own->comment_end : "";
    return start ? alloc_format("%s" MARK "%s\n%s%s", own->comment_sign, end, start, own->text)
                 : NULL;
}

/* Writes the file or deletes it, and refuses one that setup did not write. */
static bool change_own_file(const struct own_file *own, const struct installation *installation,
                            bool writes, struct changes *changes, struct planlatch_error *error) {
    AUTO_FREE char *path = alloc_format("%s/%s", installation->folder, own->path);
    AUTO_CONTENTS struct file_contents present = {0};
    if (!change_read(path, &present, error))
        return false;
    if (!present.data && own->is_for_permissions && !installation->permissions)
        return true;
    if (present.data && !memmem(present.data, strcspn(present.data, "\n"), MARK, strlen(MARK)))
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "%s was not written by setup; move it aside", path);
    AUTO_FREE char *text = writes ? text_of(own, installation, error) : NULL;
    return (text || !writes) &&
           changes_add(changes, path, planlatch_text_of(text), CHANGE_OF_AGENT_FILE, error);
}

static bool holds_our_path(const struct settings_file *file, const struct own_setting *own) {
    const char *path = fields_peek(json_object_get(file->json, own->group), own->name).data;
    return path && strstr(path, own->path_ending);
}

static bool put_setting(struct settings_file *file, const struct own_setting *own,
                        const char *folder, struct planlatch_error *error) {
    json_t *group = settings_file_member(file, file->json, own->group, JSON_OBJECT, error);
    if (!group)
        return false;
    if (own->path_ending && fields_peek(group, own->name).length && !holds_our_path(file, own))
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "planlatch needs %s.%s, and %s has another use for it", own->group,
                              own->name, file->path);
    fields_put_new(group, own->name,
                   own->path_ending ? json_sprintf("%s%s", folder, own->path_ending) : json_true());
    return true;
}

/* Replies stay on until --remove, so that a plain setup after an upgrade does not undo them. */
static json_t *hooks_for(const struct agent_setup *setup, struct installation installation,
                         const struct settings_file *file) {
    json_auto_t *asked = setup->hooks(&installation);
    installation.takes_replies = true;
    json_auto_t *with_replies = setup->hooks(&installation);
    bool has_replies =
        hook_settings_has_variant(file, installation.agent, json_object_get(with_replies, "hooks"),
                                  json_object_get(asked, "hooks"));
    return json_incref(json_object_get(has_replies ? with_replies : asked, "hooks"));
}

static bool install_settings(const struct agent_setup *setup,
                             const struct installation *installation, struct changes *changes,
                             struct planlatch_error *error) {
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, installation->folder, setup->settings_name, error))
        return false;
    for (const struct own_setting *own = setup->settings; own->name; own++)
        if (!put_setting(&file, own, installation->folder, error))
            return false;
    json_auto_t *wanted = setup->hooks ? hooks_for(setup, *installation, &file) : NULL;
    return (!wanted || hook_settings_install(&file, installation->agent, wanted, error)) &&
           settings_file_install(&file, setup->jsonc_extras, changes, error);
}

bool installer_add(const struct agent_setup *setup, const struct installation *installation,
                   struct changes *changes, struct planlatch_error *error) {
    bool ok = !setup->settings_name || install_settings(setup, installation, changes, error);
    for (const struct own_file *own = setup->files; ok && own->path; own++)
        ok = change_own_file(own, installation, true, changes, error);
    return ok;
}

bool installer_remove(const struct agent_setup *setup, const struct installation *installation,
                      struct changes *changes, struct planlatch_error *error) {
    for (const struct own_file *own = setup->files; own->path; own++)
        if (!change_own_file(own, installation, false, changes, error))
            return false;
    if (!setup->settings_name)
        return true;
    AUTO_SETTINGS struct settings_file file = {0};
    if (!settings_file_read(&file, installation->folder, setup->settings_name, error))
        return false;
    /* With no backup a flag was on already, and with no own file it has been turned on since. */
    bool flags_are_ours = file.backup && changes->count;
    for (const struct own_setting *own = setup->settings; own->name; own++)
        if (own->path_ending ? holds_our_path(&file, own) : flags_are_ours)
            settings_file_put_back(&file, own->group, own->name);
    if (setup->hooks)
        hook_settings_remove(&file, installation->agent);
    return settings_file_remove(&file, changes, error);
}
