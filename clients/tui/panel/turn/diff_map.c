#include "diff_map.h"

#include "clients/view/work/file_view.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

struct diff_map diff_map_of(const json_t *files) {
    struct diff_map map = {.files = files, .count = json_array_size(files)};
    map.heads = alloc_zeroed(map.count + 1, sizeof *map.heads);
    map.lines = alloc_zeroed(map.count + 1, sizeof *map.lines);
    map.heads[0] = 1;
    /* A patch has no more lines than bytes, so none needs to be read for this. */
    for (size_t i = 0; i < map.count; i++)
        map.heads[i + 1] =
            map.heads[i] + 1 + (int)fields_peek(json_array_get(files, i), "patch").length;
    return map;
}

void diff_map_deinit(struct diff_map *map) {
    for (size_t i = 0; i < map->count; i++)
        file_lines_deinit(&map->lines[i]);
    free(map->lines);
    free(map->heads);
}

const struct file_lines *diff_map_lines(struct diff_map *map, size_t file) {
    if (!map->lines[file].digits)
        map->lines[file] = file_lines_of(json_array_get(map->files, file));
    return &map->lines[file];
}

const struct diff_line *diff_map_line(struct diff_map *map, struct diff_place place) {
    const struct diff *diff = &diff_map_lines(map, place.file)->diff;
    return place.at && place.at <= diff->count ? &diff->lines[place.at - 1] : NULL;
}

int diff_map_number(const struct diff_map *map, struct diff_place place) {
    return map->heads[place.file] + (int)place.at;
}

struct diff_place diff_map_place(const struct diff_map *map, int number) {
    size_t file = 0;
    while (file + 1 < map->count && map->heads[file + 1] <= number)
        file++;
    return (struct diff_place){file, number > 0 ? (size_t)(number - map->heads[file]) : 0};
}

struct diff_place diff_map_end_of(struct diff_map *map, size_t file, const json_t *read) {
    bool is_folded = file_view_is_read(json_array_get(map->files, file), read);
    return (struct diff_place){file, is_folded ? 0 : diff_map_lines(map, file)->diff.count};
}

bool diff_map_step(struct diff_map *map, struct diff_place *place, int direction,
                   const json_t *read) {
    if (direction < 0 && place->at)
        place->at--;
    else if (direction < 0 && place->file)
        *place = diff_map_end_of(map, place->file - 1, read);
    else if (direction > 0 && place->at < diff_map_end_of(map, place->file, read).at)
        place->at++;
    else if (direction > 0 && place->file + 1 < map->count)
        *place = (struct diff_place){place->file + 1, 0};
    else
        return false;
    return true;
}
