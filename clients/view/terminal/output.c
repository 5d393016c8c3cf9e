#include "output.h"

#include "clients/base/system/pager.h"
#include "clients/view/safe_text.h"

#include <limits.h>
#include <string.h>
#include <sys/ioctl.h>

static struct {
    int columns;
    bool colour;
} output;

void output_start(bool paged) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) < 0)
        return;
    const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
    bool dumb = term && strcmp(term, "dumb") == 0;
    output.columns = size.ws_col ? size.ws_col : 80;
    output.colour = !(no_colour && *no_colour) && !dumb;
    if (paged && !dumb)
        pager_start();
}

void output_finish(void) {
    pager_finish();
}

int output_columns(void) {
    return output.columns;
}

static void print_look(int look, struct planlatch_text text) {
    static const char *const tones[] = {
        [TONE_PLAIN] = "0", [TONE_FAINT] = "2",    [TONE_STRONG] = "1", [TONE_ACCENT] = "36",
        [TONE_GOOD] = "32", [TONE_WARNING] = "35", [TONE_BAD] = "31",
    };
    bool coloured = output.colour && look;
    if (coloured)
        printf("\033[%s%s%s%s%sm", tones[look & LOOK_TONE], look & LOOK_BOLD ? ";1" : "",
               look & LOOK_ITALIC ? ";3" : "", look & LOOK_UNDERLINE ? ";4" : "",
               look & LOOK_REVERSE ? ";7" : "");
    printf("%.*s%s", (int)text.length, text.data, coloured ? "\033[m" : "");
}

void output_toned(enum tone tone, const char *text) {
    print_look((int)tone, planlatch_text_of(text));
}

void output_heading(const char *text) {
    putchar('\n');
    output_toned(TONE_STRONG, text);
    putchar('\n');
}

void output_layout(const char *margin, const struct layout *layout) {
    for (size_t i = 0; i < layout->count; i++) {
        struct row row = layout_row(layout, i);
        const struct styled *styled = &row.styled;
        fputs(styled->text.length ? margin : "", stdout);
        for (size_t start = 0, end; start < styled->text.length; start = end) {
            end = styled_run_end(styled, start);
            print_look(styled->looks.data[start],
                       (struct planlatch_text){styled->text.data + start, end - start});
        }
        putchar('\n');
    }
}

void output_block(const char *margin, struct planlatch_text text) {
    AUTO_FREE char *safe = safe_block(text);
    struct planlatch_text line, rest = planlatch_text_of(safe);
    while (planlatch_text_next_line(&rest, &line))
        printf("%s%.*s\n", margin, (int)line.length, line.data);
}

void output_source(const char *margin, struct planlatch_text text) {
    AUTO_FREE char *safe = safe_source(text);
    if (!output.columns) {
        output_block(margin, planlatch_text_of(safe));
        return;
    }
    struct planlatch_text line, rest = planlatch_text_of(safe);
    AUTO_LAYOUT struct layout layout = output_new_layout(1);
    while (planlatch_text_next_line(&rest, &line))
        layout_add_code(&layout, &(struct styled){0}, margin, TONE_PLAIN, line, 0);
    output_layout("", &layout);
}

void output_outcome(const json_t *record) {
    static const char margin[] = "    ";
    AUTO_LAYOUT struct layout layout = output_new_layout(sizeof margin);
    layout_add_outcome(&layout, record);
    output_layout(margin, &layout);
}

struct layout output_new_layout(int margin) {
    int columns = output.columns ? output.columns - margin : INT_MAX / 2;
    return (struct layout){.columns = columns < LAYOUT_COLUMNS_MIN ? LAYOUT_COLUMNS_MIN : columns};
}

void output_diff(struct planlatch_text old, struct planlatch_text new) {
    AUTO_DIFF struct diff diff = diff_of(old, new);
    AUTO_LAYOUT struct layout layout = output_new_layout(0);
    layout_add_diff(&layout, &diff, DIFF_FOLDED, NULL, NULL);
    output_layout("", &layout);
}
