#include "typed.h"

#include "proto/support/alloc.h"

#include <ctype.h>

char *typed_name_as_meant(const char *typed) {
    char *name = alloc_string(planlatch_text_trim(planlatch_text_of(typed)));
    for (char *byte = name; *byte; byte++)
        *byte = (char)(*byte == '-' ? '_' : isascii(*byte) ? tolower(*byte) : '?');
    return name;
}
