/* The input as a file of settings, to which a hook is added and from which it is taken again. */
#include "fuzz.h"

#include "clients/agents/kit/settings/jsonc.h"
#include "clients/agents/kit/settings/jsonc_edit.h"

static void require_edit(struct planlatch_text text, const char *result, const json_t *wanted) {
    json_auto_t *got = jsonc_parse(planlatch_text_of(result), NULL);
    REQUIRE(json_equal(got, wanted));
    AUTO_JSONC struct jsonc before = jsonc_scan(text);
    AUTO_JSONC struct jsonc after = jsonc_scan(planlatch_text_of(result));
    REQUIRE(planlatch_text_equal(buffer_text(&before.comments), buffer_text(&after.comments)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct planlatch_text text = fuzz_text(data, size);
    json_auto_t *original = jsonc_parse(text, NULL);
    if (!original || json_object_get(original, "planlatch"))
        return 0;
    json_auto_t *wanted = json_deep_copy(original);
    json_t *first = json_object_iter_value(json_object_iter(wanted));
    if (json_is_array(first))
        json_array_append_new(first, json_pack("{ss}", "planlatch", "a // hook"));
    json_object_set_new(wanted, "planlatch", json_pack("[i]", 1));
    AUTO_FREE char *added = jsonc_edit(text, wanted);
    require_edit(text, added, wanted);
    AUTO_FREE char *removed = jsonc_edit(planlatch_text_of(added), original);
    require_edit(text, removed, original);
    return 0;
}
