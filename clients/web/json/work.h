/* A turn's work, as the page shows it. page/types.js has the shapes. */
#pragma once

#include <planlatch/value.h>

/* A Work. Without `work`, which is what work.get gave, it has only what the record keeps.
 * `earlier` are the comments that began the turn, or NULL. */
json_t *work_json(const json_t *record, const json_t *work, bool of_turn, const json_t *earlier);
