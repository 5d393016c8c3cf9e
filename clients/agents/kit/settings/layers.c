#include "layers.h"

#include "jsonc.h"

static json_t *setting_in(const char *path, const struct obstacle *obstacle) {
    json_auto_t *all = jsonc_read(path);
    const json_t *group = obstacle->group ? json_object_get(all, obstacle->group) : all;
    return json_incref(json_object_get(group, obstacle->name));
}

static bool is_or_holds(const json_t *setting, const json_t *value) {
    for (size_t i = 0; i < json_array_size(setting); i++)
        if (json_equal(json_array_get(setting, i), value))
            return true;
    return json_equal(setting, value);
}

static bool check(const json_t *paths, const struct obstacle *obstacle,
                  struct planlatch_error *error) {
    json_auto_t *value = json_loads(obstacle->value, JSON_DECODE_ANY, NULL);
    for (size_t i = json_array_size(paths); i-- > 0;) {
        const char *path = json_string_value(json_array_get(paths, i));
        json_auto_t *setting = setting_in(path, obstacle);
        if (is_or_holds(setting, value))
            return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "%s%s%s %s %s in %s",
                                  obstacle->group ? obstacle->group : "",
                                  obstacle->group ? "." : "", obstacle->name,
                                  json_is_array(setting) ? "lists" : "is", obstacle->value, path);
        if (setting && !json_is_array(setting))
            break;
    }
    return true;
}

bool layers_check(const json_t *paths, const struct obstacle *obstacles,
                  struct planlatch_error *error) {
    for (; obstacles->name; obstacles++)
        if (!check(paths, obstacles, error))
            return false;
    return true;
}
