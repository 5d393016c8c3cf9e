#include "document.h"

#include "blocks.h"
#include "clients/view/safe_text.h"

json_t *document_of(struct planlatch_text plan) {
    AUTO_FREE char *safe = safe_block(plan);
    json_t *blocks = NULL;
    if (plan.length <= DOCUMENT_BYTES_MAX) {
        AUTO_BUFFER struct buffer untabbed = {0};
        text_add_untabbed(&untabbed, planlatch_text_of(safe));
        blocks = blocks_of(buffer_text(&untabbed));
    }
    return blocks ? json_pack("{so}", "blocks", blocks) : json_pack("{ss}", "source", safe);
}
