/* A draft's marks on files, between the end of one turn and the arrival of its session's next. */
#pragma once

#include "daemon/store/database.h"
#include "item.h"

void read_marks_save(struct database *database, const struct item *turn, const json_t *marks);

/* Removes them from the store. NULL if there are none. */
json_t *read_marks_take(struct database *database, const struct item *turn);
