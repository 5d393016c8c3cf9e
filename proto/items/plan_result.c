#include "plan_result.h"

#include <stdbool.h>

json_t *plan_result_flatten(const json_t *result) {
    json_t *flat =
        json_pack("{sO* sO* s{sb}}", "requestId", json_object_get(result, "requestId"), "state",
                  json_object_get(result, "state"), "response", "approved", false);
    json_object_update(flat, json_object_get(result, "answer"));
    json_object_del(flat, "comments");
    return flat;
}
