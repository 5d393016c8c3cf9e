#include "first_mark.h"

#include "proto/support/cleanup.h"

#include <string.h>

/* Unicode's separators past ASCII, and the byte order mark. */
static const char *const wide_spaces[] = {
    "\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004",
    "\u2005", "\u2006", "\u2007", "\u2008", "\u2009", "\u200A", "\u2028",
    "\u2029", "\u202F", "\u205F", "\u3000", "\uFEFF",
};

static size_t length_of_space(struct planlatch_text text) {
    if (text.data[0] == ' ' || (text.data[0] >= '\t' && text.data[0] <= '\r'))
        return 1;
    for (size_t i = 0; i < COUNT_OF(wide_spaces); i++) {
        size_t length = strlen(wide_spaces[i]);
        if (length <= text.length && memcmp(text.data, wide_spaces[i], length) == 0)
            return length;
    }
    return 0;
}

char first_mark(struct planlatch_text text) {
    for (size_t space; text.length && (space = length_of_space(text));)
        text = (struct planlatch_text){text.data + space, text.length - space};
    if (!text.length || (unsigned char)text.data[0] >= 0x80)
        return '\0';
    return text.data[0];
}
