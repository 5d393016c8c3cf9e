/* A file that only holds room. On a full disk the store lets it go, so that the daemon can still
 * start and delete. Any thread may call these. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* How large the reserve should be on the file system of a folder. */
size_t reserve_size_for(const char *folder);

/* Whether that many bytes are free there, besides the reserve. */
bool reserve_has_room_beside(const char *folder, size_t bytes);

/* Grows the file to that size, or as far as there is room. */
void reserve_fill(const char *path, size_t size);
void reserve_release(const char *path);
