/* A file that only holds room. On a full disk the store lets it go, so that the daemon can still
 * start, take an answer and delete. Any thread may call these. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct reserve {
    char *path; /* to free */
    size_t size;
};

/* The reserve of a folder, sized for its file system. */
struct reserve reserve_of(const char *folder);

/* Whether that many bytes are free there, besides the reserve. */
bool reserve_has_room_beside(const char *folder, size_t bytes);

/* Grows the file to its size, or as far as there is room. */
void reserve_fill(const struct reserve *reserve);
bool reserve_is_filled(const struct reserve *reserve);
void reserve_release(const struct reserve *reserve);
