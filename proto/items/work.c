#include "work.h"

#include "proto/fields.h"

static const json_t *diff_of_span(const json_t *work, bool of_turn) {
    const json_t *turn = of_turn ? json_object_get(work, "turn") : NULL;
    return turn ? turn : json_object_get(work, "task");
}

json_t *work_files(const json_t *work, bool of_turn) {
    return json_object_get(diff_of_span(work, of_turn), "files");
}

int64_t work_more_files(const json_t *work, bool of_turn) {
    return fields_peek_integer(diff_of_span(work, of_turn), "moreFiles");
}

json_t *work_find_file(const json_t *files, struct planlatch_text path) {
    size_t i;
    json_t *file;
    for (const char *const *name = (const char *[]){"path", "oldPath", NULL}; *name; name++)
        json_array_foreach (files, i, file)
            if (path.length && planlatch_text_equal(fields_peek(file, *name), path))
                return file;
    return NULL;
}
