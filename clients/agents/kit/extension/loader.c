#include "loader.h"

#include "clients/base/system/program.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <string.h>

#define MARK "// " CHANGE_MARK

/* The program may be a link that an upgrade moves, so the adapter is found from it at each start.
 */
static char *loader_source(const struct loader *loader, const struct installation *installation) {
    json_auto_t *constants =
        json_pack("{ss ss*}", "program", installation->program, "socket", installation->socket);
    AUTO_FREE char *constants_text = alloc_check(json_dumps(constants, 0));
    return alloc_format(MARK "\n"
                             "import { existsSync, realpathSync } from \"node:fs\";\n"
                             "import { pathToFileURL } from \"node:url\";\n"
                             "const { program, socket } = %s;\n"
                             "async function attach(subject) {\n"
                             "  if (!existsSync(program)) return {};\n"
                             "  const installed = pathToFileURL(realpathSync(program));\n"
                             "  const adapter = new URL(\"../share/planlatch/%s\", installed);\n"
                             "  return (await import(adapter.href)).attach(subject, { socket });\n"
                             "}\n"
                             "%s",
                        constants_text, loader->adapter, loader->code);
}

bool loader_install(const struct loader *loader, const struct installation *installation,
                    struct changes *changes, struct planlatch_error *error) {
    AUTO_FREE char *source = loader_source(loader, installation);
    return loader_check(loader, error) &&
           changes_add_own_file(changes, installation->folder, loader->path, source, error);
}

bool loader_remove(const struct loader *loader, const char *folder, struct changes *changes,
                   struct planlatch_error *error) {
    return changes_add_own_file(changes, folder, loader->path, NULL, error);
}

bool loader_is_installed(const struct loader *loader, const char *folder) {
    AUTO_FREE char *path = alloc_format("%s/%s", folder, loader->path);
    return access(path, F_OK) == 0;
}

bool loader_check(const struct loader *loader, struct planlatch_error *error) {
    AUTO_FREE char *adapter = program_data_path(loader->adapter);
    if (access(adapter, R_OK) < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM,
                              "%s: %s; it comes with planlatch, in share/ beside its bin/", adapter,
                              strerror(errno));
    return true;
}
