#include "ids.h"

#include <ctype.h>
#include <errno.h>
#include <planlatch/request.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

#define RANDOM_ID_LENGTH 32

bool id_is_shortened(struct planlatch_text id) {
    for (size_t i = 0; i < id.length; i++)
        if (!isxdigit((unsigned char)id.data[i]) && id.data[i] != '-')
            return false;
    return id.length >= RANDOM_ID_LENGTH;
}

bool id_fill_random(char *hex, size_t size, struct planlatch_error *error) {
    unsigned char bytes[128];
    if (getentropy(bytes, size / 2) < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_INTERNAL, "no random bytes for an id: %s",
                              strerror(errno));
    for (size_t i = 0; i < size / 2; i++)
        snprintf(hex + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

bool planlatch_id_generate(char id[PLANLATCH_ID_SIZE], struct planlatch_error *error) {
    return id_fill_random(id, RANDOM_ID_LENGTH + 1, error);
}
