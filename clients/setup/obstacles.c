#include "obstacles.h"

#include "proto/support/alloc.h"

#include <glob.h>

static bool is_or_holds(const json_t *setting, const json_t *value) {
    for (size_t i = 0; i < json_array_size(setting); i++)
        if (json_equal(json_array_get(setting, i), value))
            return true;
    return json_equal(setting, value);
}

/* `is_clear` is the verdict of the weaker layers. Gives the verdict with this one. */
static bool add_layer(const struct obstacle *obstacle, const char *path, bool is_clear,
                      struct planlatch_error *error) {
    const char *group = obstacle->group;
    json_auto_t *value = json_loads(obstacle->value, JSON_DECODE_ANY, NULL);
    json_auto_t *all = jsonc_read(path);
    const json_t *setting =
        json_object_get(group ? json_object_get(all, group) : all, obstacle->name);
    if (!is_or_holds(setting, value))
        return is_clear || (setting && !json_is_array(setting));
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "%s%s%s %s %s in %s", group ? group : "",
                          group ? "." : "", obstacle->name, json_is_array(setting) ? "lists" : "is",
                          obstacle->value, path);
}

bool obstacles_check(const struct agent_setup *setup, const struct installation *installation,
                     struct planlatch_error *error) {
    bool is_clear = true;
    for (const struct obstacle *each = setup->obstacles; is_clear && each->name; each++) {
        AUTO_FREE char *own = alloc_format("%s/%s", installation->folder, setup->settings_name);
        for (const char *const *pattern = each->layers; *pattern; pattern++) {
            CLEANUP(globfree) glob_t found = {0};
            if (!**pattern)
                is_clear = add_layer(each, own, is_clear, error);
            else if (glob(*pattern, 0, NULL, &found) == 0)
                for (char **path = found.gl_pathv; *path; path++)
                    is_clear = add_layer(each, *path, is_clear, error);
        }
    }
    return is_clear && (!setup->check || setup->check(installation, error));
}
