#include "context.h"

#include "clients/view/safe_text.h"
#include "screen.h"

void context_notice(struct context *context, enum tone tone, const char *text) {
    styled_deinit(&context->notice);
    styled_take(&context->notice, (int)tone | LOOK_BOLD, safe_line(planlatch_text_of(text)));
}

enum edit_result context_edit(struct context *context, struct planlatch_text text,
                              struct edit *edit) {
    struct planlatch_error error;
    screen_suspend();
    enum edit_result result = editor_run(text, edit, &error);
    screen_resume();
    if (result == EDIT_FAILED)
        context_notice(context, TONE_BAD, error.message);
    return result;
}
