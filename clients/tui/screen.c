#include "screen.h"

#include "clients/view/safe_text.h"
#include "proto/support/alloc.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <resolv.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>

#define PASTE_START (KEY_MAX + 1001) /* past the codes that terminal descriptions add */
#define PASTE_END (KEY_MAX + 1002)
#define ESCAPE_DELAY_MS 25

#define WIDE_COLUMNS 160
#define LIST_COLUMNS_MAX 90

static SCREEN *terminal;
static bool has_colour;
static enum pane_side pane;
static size_t titled_waiting, titled_finished;

/* Pastes are marked, and the terminal keeps its own title for later. */
static void take_terminal(bool on) {
    fputs(on ? "\033[?2004h\033[22;2t" : "\033[?2004l\033[23;2t", stdout);
    titled_waiting = SIZE_MAX;
    fflush(stdout);
}

/* The terminal's own background, and only colours that read on both light and dark. */
static void choose_colours(void) {
    const char *no_colour = getenv("NO_COLOR");
    has_colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                 use_default_colors() == OK;
    if (!has_colour)
        return;
    bool mid_tones = COLORS >= 256;
    init_pair(TONE_ACCENT, mid_tones ? 32 : COLOR_CYAN, -1);
    init_pair(TONE_GOOD, mid_tones ? 34 : COLOR_GREEN, -1);
    init_pair(TONE_WARNING, mid_tones ? 166 : COLOR_MAGENTA, -1);
    init_pair(TONE_BAD, mid_tones ? 197 : COLOR_RED, -1);
}

static void (*curses_on_stop)(int);

static void on_stop(int number) {
    int before = errno;
    curses_on_stop(number);
    errno = before;
}

/* The handler of curses changes errno, which libuv reads after the wait that the signal ended. */
static void keep_errno_across_stops(void) {
    struct sigaction action;
    sigaction(SIGTSTP, NULL, &action);
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
        return;
    curses_on_stop = action.sa_handler;
    action.sa_handler = on_stop;
    sigaction(SIGTSTP, &action, NULL);
}

bool screen_open(void) {
    /* ssh often brings no locale along, or one that this machine lacks. */
    if (!setlocale(LC_CTYPE, "") || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    terminal = newterm(NULL, stdout, stdin);
    if (!terminal)
        return false;
    keep_errno_across_stops();
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    define_key("\033[200~", PASTE_START);
    define_key("\033[201~", PASTE_END);
    curs_set(0);
    choose_colours();
    take_terminal(true);
    return true;
}

void screen_suspend(void) {
    flushinp();
    endwin();
    take_terminal(false);
}

void screen_resume(void) {
    take_terminal(true);
    refresh();
    flushinp();
}

void screen_close(void) {
    screen_suspend();
    delscreen(terminal);
}

void screen_resize(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, true);
}

int screen_rows(void) {
    return LINES;
}

bool screen_is_wide(void) {
    return COLS >= WIDE_COLUMNS;
}

void screen_use(enum pane_side side) {
    pane = side;
}

static int list_columns(void) {
    return COLS * 9 / 20 < LIST_COLUMNS_MAX ? COLS * 9 / 20 : LIST_COLUMNS_MAX;
}

static int left_edge(void) {
    return pane == PANE_ITEM && screen_is_wide() ? list_columns() + 1 : 0;
}

int screen_columns(void) {
    return pane == PANE_LIST ? list_columns() : COLS - left_edge();
}

void screen_ring(void) {
    beep();
}

void screen_set_title(size_t waiting, size_t finished) {
    if (waiting == titled_waiting && finished == titled_finished)
        return;
    titled_waiting = waiting;
    titled_finished = finished;
    fputs("\033]2;", stdout);
    if (waiting)
        printf("(%zu) ", waiting);
    fputs("planlatch", stdout);
    if (finished)
        printf(", %zu finished", finished);
    putchar('\a');
    fflush(stdout);
}

void screen_put_divider(int bottom) {
    for (int row = 0; row < bottom; row++)
        screen_put_text(row, list_columns(), TONE_FAINT, "│");
}

static int named_key(int code) {
    static const int names[][2] = {
        {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},     {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},   {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},     {KEY_END, PRESS_END},       {KEY_DC, PRESS_DELETE},
        {KEY_BTAB, PRESS_BACK_TAB}, {KEY_ENTER, PRESS_ENTER},   {KEY_BACKSPACE, PRESS_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i][0] == code)
            return names[i][1];
    return PRESS_NONE;
}

int screen_next_key(bool *pasted) {
    static bool pasting;
    wint_t code;
    for (int kind; (kind = get_wch(&code)) != ERR;) {
        *pasted = pasting;
        if (kind == OK)
            return code == '\b' ? PRESS_BACKSPACE : (int)code;
        if (code == PASTE_START || code == PASTE_END)
            pasting = code == PASTE_START;
        else if (named_key((int)code) != PRESS_NONE)
            return named_key((int)code);
    }
    return PRESS_NONE;
}

void screen_clear(void) {
    erase();
}

void screen_show(void) {
    refresh();
}

static void set_look(int look) {
    enum tone tone = look & LOOK_TONE;
    attr_t attributes = (look & LOOK_BOLD || tone == TONE_STRONG ? A_BOLD : 0) |
                        (look & LOOK_ITALIC ? A_ITALIC : 0) |
                        (look & LOOK_UNDERLINE ? A_UNDERLINE : 0) |
                        (look & LOOK_REVERSE ? A_REVERSE : 0) | (tone == TONE_FAINT ? A_DIM : 0);
    attr_set(attributes, (short)(has_colour && tone >= TONE_ACCENT ? tone : 0), NULL);
}

void screen_put(int row, int column, const struct styled *text, int extra_look) {
    for (size_t start = 0, end; start < text->text.length && move(row, left_edge() + column) == OK;
         start = end) {
        end = styled_run_end(text, start);
        int width;
        size_t fitted =
            text_fit(text->text.data + start, end - start, screen_columns() - column, &width);
        /* A reversed row is one bar, not a patchwork of colours. */
        int look = text->looks.data[start] & (extra_look & LOOK_REVERSE ? ~LOOK_TONE : ~0);
        set_look(look | extra_look);
        if (fitted)
            addnstr(text->text.data + start, (int)fitted);
        if (fitted < end - start)
            return;
        column += width;
    }
}

void screen_put_row(int row, int column, const struct layout *layout, size_t index, int look) {
    struct styled styled = layout_row(layout, index).styled;
    screen_put(row, column, &styled, look);
}

void screen_put_text(int row, int column, int look, const char *text) {
    AUTO_STYLED struct styled styled = {0};
    styled_add(&styled, look, text);
    screen_put(row, column, &styled, 0);
}

void screen_put_rule(int row, const struct styled *title) {
    AUTO_STYLED struct styled rule = {0};
    if (title) {
        styled_add(&rule, TONE_FAINT, "─ ");
        styled_add_part(&rule, title, 0, title->text.length);
        styled_add(&rule, TONE_FAINT, " ");
    }
    styled_repeat(&rule, TONE_FAINT, "─", COLS);
    screen_put(row, 0, &rule, 0);
}

void screen_copy(struct planlatch_text text) {
    size_t size = text.length / 3 * 4 + 8;
    AUTO_FREE char *encoded = alloc_zeroed(size, 1);
    b64_ntop((const unsigned char *)text.data, text.length, encoded, size);
    printf("\033]52;c;%s\a", encoded);
    fflush(stdout);
}

void screen_scroll_to(size_t cursor, size_t count, int height, size_t *top) {
    size_t rows = height > 1 ? (size_t)height : 1;
    if (*top + rows > count)
        *top = count > rows ? count - rows : 0;
    if (cursor < *top)
        *top = cursor;
    if (cursor >= *top + rows)
        *top = cursor - rows + 1;
}
