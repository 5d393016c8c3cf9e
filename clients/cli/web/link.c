#include "link.h"

#include "clients/base/complain.h"
#include "clients/base/system/file.h"
#include "clients/base/system/program.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <planlatch/paths.h>
#include <signal.h>

static char *link_path(void) {
    AUTO_FREE char *folder = planlatch_runtime_dir(NULL);
    return folder ? alloc_format("%s/web.json", folder) : NULL;
}

static pid_t server_of(const json_t *published) {
    return (pid_t)json_number_value(json_object_get(published, "pid"));
}

/* NULL unless its server still runs. */
static json_t *read_published(void) {
    AUTO_FREE char *path = link_path();
    json_auto_t *published = path ? file_read_json(path) : NULL;
    bool runs = server_of(published) > 0 && kill(server_of(published), 0) == 0;
    return runs && fields_peek(published, "link").data ? TAKE(published) : NULL;
}

void web_link_publish(const char *link) {
    AUTO_FREE char *path = link_path();
    json_auto_t *published = json_pack("{si ss}", "pid", getpid(), "link", link);
    if (path)
        file_replace_with_json(path, published, NULL);
}

void web_link_withdraw(void) {
    json_auto_t *published = read_published();
    AUTO_FREE char *path = link_path();
    if (path && server_of(published) == getpid())
        unlink(path);
}

int web_link_print(void) {
    json_auto_t *published = read_published();
    if (!published &&
        program_run(
            (const char *[]){"systemctl", "--user", "is-active", "planlatch-web.socket", NULL},
            true) &&
        program_run((const char *[]){"systemctl", "--user", "start", "planlatch-web", NULL}, false))
        published = read_published();
    if (!published) {
        complain("the page is not being served; run 'planlatch web'");
        return EXIT_FAILURE;
    }
    puts(fields_peek(published, "link").data);
    return EXIT_SUCCESS;
}
