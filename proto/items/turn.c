#include "turn.h"

#include "proto/fields.h"
#include "proto/text.h"

#include <stdio.h>

#define CUT_MARK_BYTES_MAX 128

const char *const turn_outcome_names[TURN_OUTCOME_COUNT] = {[TURN_FINISHED] = "finished",
                                                            [TURN_FAILED] = "failed",
                                                            [TURN_STOPPED] = "stopped",
                                                            [TURN_DIED] = "died"};

enum turn_outcome turn_outcome_of(const json_t *record) {
    const json_t *ask = json_object_get(record, "ask");
    return fields_name_index(fields_peek(ask ? ask : record, "outcome"), turn_outcome_names,
                             TURN_OUTCOME_COUNT);
}

bool turn_is_failure(enum turn_outcome outcome) {
    return outcome == TURN_FAILED || outcome == TURN_DIED;
}

json_t *turn_text_within(struct planlatch_text text, size_t bytes_max) {
    if (planlatch_text_is_blank(text))
        return NULL;
    if (text.length <= bytes_max)
        return planlatch_text_encode(text);
    size_t half = (bytes_max - CUT_MARK_BYTES_MAX) / 2;
    size_t start_length = text_cut(text, half).length;
    size_t end_offset = text_cut(text, text.length - half).length;
    char mark[CUT_MARK_BYTES_MAX];
    snprintf(mark, sizeof mark, "\n\n(… planlatch left out %zu bytes here …)\n\n",
             end_offset - start_length);
    return json_pack("s%++%", text.data, start_length, mark, text.data + end_offset,
                     text.length - end_offset);
}
