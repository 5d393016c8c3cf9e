#include "output.h"

#include "clients/view/diff.h"
#include "clients/view/safe_text.h"
#include "proto/alloc.h"

#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>

static struct {
    int columns;
    bool colour;
    FILE *pager;
} output;

static void start_pager(void) {
    const char *pager = getenv("PLANLATCH_PAGER");
    if (!pager)
        pager = getenv("PAGER");
    if (!pager)
        pager = "if command -v less >/dev/null; then exec less; else exec cat; fi";
    if (!*pager)
        return;
    /* Quit if it fits on one screen, pass colour through, and leave the text on the screen. */
    setenv("LESS", "FRX", 0);
    setenv("LESSCHARSET", "utf-8", 0);
    output.pager = popen(pager, "we"); // NOLINT(cert-env33-c): the user's own command line
    if (output.pager) {
        dup2(fileno(output.pager), STDOUT_FILENO);
        /* Leaving early would give the terminal back to the shell while the pager has it. */
        signal(SIGINT, SIG_IGN);
        signal(SIGPIPE, SIG_IGN);
    }
}

void output_start(bool paged) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) < 0)
        return;
    const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
    bool dumb = term && strcmp(term, "dumb") == 0;
    output.columns = size.ws_col ? size.ws_col : 80;
    output.colour = !(no_colour && *no_colour) && !dumb;
    if (paged && !dumb)
        start_pager();
}

void output_finish(void) {
    if (!output.pager)
        return;
    fflush(stdout);
    close(STDOUT_FILENO);
    pclose(TAKE(output.pager));
}

int output_columns(void) {
    return output.columns;
}

bool output_has_colour(void) {
    return output.colour;
}

void output_toned(enum tone tone, const char *text) {
    static const char *const codes[] = {
        [TONE_FAINT] = "2", [TONE_STRONG] = "1",   [TONE_ACCENT] = "36",
        [TONE_GOOD] = "32", [TONE_WARNING] = "33", [TONE_BAD] = "31",
    };
    if (output.colour && tone != TONE_PLAIN)
        printf("\033[%sm%s\033[m", codes[tone], text);
    else
        fputs(text, stdout);
}

void output_block(const char *margin, struct planlatch_text text) {
    AUTO_FREE char *safe = safe_block(text);
    struct planlatch_text line, rest = planlatch_text_of(safe);
    while (planlatch_text_next_line(&rest, &line))
        printf("%s%.*s\n", margin, (int)line.length, line.data);
}

void output_diff(struct planlatch_text old, struct planlatch_text new) {
    AUTO_DIFF struct diff diff = diff_of(old, new);
    for (size_t i = 0; i < diff.count; i++) {
        if (!diff_is_near_change(&diff, i))
            continue;
        const struct diff_line *line = &diff.lines[i];
        if (i && !diff_is_near_change(&diff, i - 1))
            printf("@@ line %d\n", line->new_number);
        AUTO_FREE char *safe = safe_block(line->text);
        AUTO_FREE char *marked = alloc_format("%c%s", line->mark, safe);
        output_toned(line->mark == '+'   ? TONE_GOOD
                     : line->mark == '-' ? TONE_BAD
                                         : TONE_PLAIN,
                     marked);
        putchar('\n');
    }
}
