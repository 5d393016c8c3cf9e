#include "qr.h"

#include "proto/support/alloc.h"

#include <qrencode.h>
#include <stdio.h>
#include <unistd.h>

#define QUIET_ZONE 4

static int is_dark(const QRcode *code, int x, int y) {
    return x >= 0 && y >= 0 && x < code->width && y < code->width &&
           code->data[y * code->width + x] & 1;
}

void qr_print(const char *text) {
    static const char *const halves[] = {" ", "▀", "▄", "█"};
    QRcode *code = alloc_check(QRcode_encodeString(text, 0, QR_ECLEVEL_L, QR_MODE_8, true));
    bool has_colours = isatty(STDOUT_FILENO);
    for (int y = -QUIET_ZONE; y < code->width + QUIET_ZONE; y += 2) {
        fputs(has_colours ? "\033[38;5;16;48;5;231m" : "", stdout);
        for (int x = -QUIET_ZONE; x < code->width + QUIET_ZONE; x++)
            fputs(halves[is_dark(code, x, y) + 2 * is_dark(code, x, y + 1)], stdout);
        puts(has_colours ? "\033[0m" : "");
    }
    QRcode_free(code);
}
