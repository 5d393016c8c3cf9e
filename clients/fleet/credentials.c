#include "credentials.h"

#include "clients/base/system/file.h"
#include "proto/support/alloc.h"

#include <string.h>

#define TOKEN "NATS USER JWT"
#define SEED "USER NKEY SEED"

/* The first line with text after the one that opens the block. */
static char *read_block(const char *path, const char *name, struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents contents = {0};
    if (!file_read(path, 1 << 20, &contents, error))
        return NULL;
    AUTO_FREE char *opening = alloc_format("BEGIN %s", name);
    struct planlatch_text line, rest = planlatch_text_of(strcasestr(contents.data, opening));
    planlatch_text_next_line(&rest, &line);
    while (planlatch_text_next_line(&rest, &line))
        if (!planlatch_text_is_blank(line))
            return alloc_string(planlatch_text_trim(line));
    planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "%s has no %s", path, name);
    return NULL;
}

static natsStatus fail_with(const struct planlatch_error *error, char **problem) {
    *problem = alloc_format("%s", error->message);
    return NATS_ERR;
}

static natsStatus give_token(char **token, char **problem, void *path) {
    struct planlatch_error error;
    *token = read_block(path, TOKEN, &error);
    return *token ? NATS_OK : fail_with(&error, problem);
}

static natsStatus sign(char **problem, unsigned char **signature, int *length, const char *nonce,
                       void *path) {
    struct planlatch_error error;
    AUTO_FREE char *seed = read_block(path, SEED, &error);
    return seed ? nats_Sign(seed, nonce, signature, length) : fail_with(&error, problem);
}

bool credentials_use(natsOptions *options, const char *path, struct planlatch_error *error) {
    AUTO_FREE char *token = read_block(path, TOKEN, error);
    AUTO_FREE char *seed = token ? read_block(path, SEED, error) : NULL;
    natsOptions_SetUserCredentialsCallbacks(options, give_token, (void *)path, sign, (void *)path);
    return seed != NULL;
}
