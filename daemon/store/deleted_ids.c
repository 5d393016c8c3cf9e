#include "deleted_ids.h"

#include "proto/items/ids.h"
#include "proto/text.h"

#include <sodium.h>

static struct sql_value hash_of(struct planlatch_text name) {
    unsigned char hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)name.data, name.length, NULL, 0);
    int64_t number = 0;
    for (size_t i = 0; i < sizeof number - 1; i++)
        number = number << 8 | hash[i];
    return sql_integer(number);
}

static bool add(struct database *database, struct planlatch_text name,
                struct planlatch_error *error) {
    return database_run(database, "INSERT OR IGNORE INTO deleted_ids VALUES (?1)",
                        SQL_VALUES(hash_of(name)), error);
}

bool deleted_ids_add(struct database *database, struct planlatch_text id,
                     struct planlatch_error *error) {
    for (size_t length = ID_PREFIX_MIN; length <= ID_SHORT_LENGTH && length < id.length; length++)
        if (!add(database, text_cut(id, length), error))
            return false;
    return add(database, id, error);
}

bool deleted_ids_has(struct database *database, struct planlatch_text name, bool *has,
                     struct planlatch_error *error) {
    int64_t count = 0;
    bool ok = database_integer(database, "SELECT count(*) FROM deleted_ids WHERE hash = ?1",
                               SQL_VALUES(hash_of(name)), &count, error);
    *has = count > 0;
    return ok;
}
