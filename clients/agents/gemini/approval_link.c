#include "approval_link.h"

#include "clients/agents/kit/session/folder.h"
#include "clients/base/text/buffer.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "proto/support/linux_process.h"

#include <ctype.h>
#include <fcntl.h>
#include <planlatch/paths.h>
#include <planlatch/request.h>
#include <string.h>

extern const struct agent gemini_agent;

#define HEADLESS_ENDING "-yolo"
#define RULE "\n[[rule]]\ntoolName = \"exit_plan_mode\"\nmodes = [\"plan\"]\n"
#define LINK_PATTERN(ending)                                                                       \
    "argsPattern = '\\x00\"plan_filename\":\"%s[0-9a-z-]+" ending "\\.md\"\\x00'\n"
#define DENIAL                                                                                     \
    "No person has approved this plan in planlatch. Do not implement it or propose it again, and " \
    "tell the user so. If planlatch has been uninstalled, they can delete "                        \
    "policies/planlatch.toml in Gemini's folder."

/* The pattern is matched against JSON, and stands in a TOML string that has no escapes. */
char *approval_link_rules(const char *gemini_folder) {
    json_auto_t *path = json_sprintf("%s/" APPROVAL_LINK_FOLDER "/", gemini_folder);
    AUTO_FREE char *json = path ? json_dumps(path, JSON_ENCODE_ANY) : NULL;
    if (!json)
        return NULL;
    AUTO_BUFFER struct buffer start = {0};
    for (const unsigned char *byte = (unsigned char *)json + 1; byte[1]; byte++)
        buffer_add_format(
            &start, isalnum(*byte) || *byte >= 0x80 || *byte == '/' ? "%c" : "\\x%02x", *byte);
    /* With no pattern, a denial would take the tool away from the model. */
    return alloc_format(
        RULE "decision = \"allow\"\npriority = 900\ninteractive = true\n" LINK_PATTERN("") RULE
        "decision = \"allow\"\npriority = 900\ninteractive = false\n" LINK_PATTERN(HEADLESS_ENDING)
            RULE "decision = \"deny\"\npriority = 899\ninteractive = false\n"
                 "argsPattern = 'plan_filename'\n"
                 "denyMessage = \"" DENIAL "\"\n",
        start.data, start.data);
}

bool approval_link_make(struct approval_link *link, const char *plan_file, bool is_headless) {
    AUTO_FREE char *own = agent_folder(&gemini_agent);
    AUTO_FREE char *folder = alloc_format("%s/" APPROVAL_LINK_FOLDER, own);
    char name[PLANLATCH_ID_SIZE];
    if (!planlatch_make_dirs(folder, NULL) || !planlatch_id_generate(name, NULL))
        return false;
    approval_link_remove(link);
    *link = (struct approval_link){
        alloc_format("%s/%s%s.md", folder, name, is_headless ? HEADLESS_ENDING : ""),
        linux_open_handle(plan_file)};
    AUTO_FREE char *target = process_descriptor_path(getpid(), link->plan);
    return link->plan >= 0 && symlink(target, link->path) == 0;
}

void approval_link_remove(struct approval_link *link) {
    if (!link->path)
        return;
    unlink(link->path);
    free(TAKE(link->path));
    cleanup_descriptor(&link->plan);
}
