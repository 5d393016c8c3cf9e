/* Places in one of a turn's diffs. A diff can have a hundred thousand lines, so a file's are read
 * only when they are first needed, and only those near the cursor are laid out. */
#pragma once

#include "clients/view/terminal/layout_work.h"

struct diff_place {
    size_t file;
    size_t at; /* 0 for the file's head, and from 1 for its lines */
};

struct diff_map {
    const json_t *files; /* borrowed; NULL with no work */
    size_t count;
    int *heads; /* the panel's line for each file's head */
    struct file_lines *lines;
    struct diff_place centre; /* of what is laid out */
    bool has_earlier_rows;    /* than those */
};

struct diff_map diff_map_of(const json_t *files);
void diff_map_deinit(struct diff_map *map);

/* The rest need a map that has files. */

const struct file_lines *diff_map_lines(struct diff_map *map, size_t file);

/* NULL for a head. */
const struct diff_line *diff_map_line(struct diff_map *map, struct diff_place place);

/* A place's number among the panel's lines, and back. They rise with the places, with gaps. */
int diff_map_number(const struct diff_map *map, struct diff_place place);
struct diff_place diff_map_place(const struct diff_map *map, int number);

/* `read` has a draft's marks. A file that has been read is folded, to its head alone. */
struct diff_place diff_map_end_of(struct diff_map *map, size_t file, const json_t *read);

/* Moves on by one, or back for a negative direction. False at an end. */
bool diff_map_step(struct diff_map *map, struct diff_place *place, int direction,
                   const json_t *read);
