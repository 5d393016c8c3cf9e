/* Reads and writes the members of a JSON object. Not part of the public API.
 *
 * A reader keeps its first error, so a decoder reads every field and checks `ok` once. A member
 * that is null counts as absent. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

struct fields {
    const json_t *object;
    const char *path; /* names the object in messages; empty for a call's params */
    struct planlatch_error *error;
    bool ok;
    struct fields *parent; /* NULL, or the reader of the object that holds this one */
    size_t position;       /* in the array `path`, from 1; 0 if it is in none */
};

struct fields fields_open(const json_t *json, const char *path, struct planlatch_error *error);

/* These read an object that a member must hold, by itself or in an array. Their failures are the
 * parent's too. */
struct fields fields_open_member(struct fields *parent, const char *name);
struct fields fields_open_element(struct fields *parent, const char *name, size_t index);

/* The first records "<field> <problem>" as an invalid-params error, and the second any error. */
void fields_fail(struct fields *fields, const char *name, const char *problem);
void fields_refuse(struct fields *fields, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void fields_require(struct fields *fields, const char *name);

/* Refuses any member that is not in the NULL-terminated list. */
void fields_allow_only(struct fields *fields, const char *const *names);

/* The spelling that the object uses. It may use both only for one value. */
const char *fields_spelling(struct fields *fields, const char *name, const char *other);

json_t *fields_get(const struct fields *fields, const char *name);
json_t *fields_object(struct fields *fields, const char *name);
json_t *fields_array(struct fields *fields, const char *name);
struct planlatch_text fields_text(struct fields *fields, const char *name);
enum planlatch_flag fields_flag(struct fields *fields, const char *name);

/* These give 0 when the member is absent. */
bool fields_boolean(struct fields *fields, const char *name);
int64_t fields_integer(struct fields *fields, const char *name, int64_t least, int64_t most);
int64_t fields_time(struct fields *fields, const char *name);

/* The index of the member's text among `names`, whose slot 0 may be NULL. 0 when it is absent. */
int fields_choice(struct fields *fields, const char *name, const char *const *names, int count);

/* The `requestId` and `timeoutMs` of a call that asks. */
struct planlatch_text fields_request_id(struct fields *fields);
int64_t fields_timeout(struct fields *fields);

/* A text that must be there, and hold more than white space. */
struct planlatch_text fields_words(struct fields *fields, const char *name);

/* Checks that the members in a NULL-terminated list are strings, and puts those that are there into
 * another object. */
void fields_copy_texts(struct fields *fields, const char *const *names, json_t *into);

/* A text member, and its offset in a struct. A table of them ends with {0}. */
struct text_member {
    const char *name;
    size_t offset;
};

void fields_read_texts(struct fields *fields, const struct text_member *members, void *into);
json_t *fields_encode_texts(const struct text_member *members, const void *from);

/* The index of a name in a table whose slot 0 stands for "unknown". */
int fields_name_index(struct planlatch_text name, const char *const *names, int count);

/* These write nothing for an absent value. */
void fields_put_new(json_t *object, const char *name, json_t *value);
void fields_put_text(json_t *object, const char *name, struct planlatch_text text);
void fields_put_flag(json_t *object, const char *name, enum planlatch_flag flag);

/* A member of someone else's JSON, where a wrong type simply counts as absent. */
struct planlatch_text fields_peek(const json_t *object, const char *name);
json_int_t fields_peek_integer(const json_t *object, const char *name);
int64_t fields_peek_time(const json_t *object, const char *name);
bool fields_is(const json_t *object, const char *name, const char *value);
bool fields_is_true(const json_t *object, const char *name);

/* Puts a reference to `value`, which may be NULL, in place of the one in `slot`. */
static inline void json_keep(json_t **slot, const json_t *value) {
    json_t *earlier = *slot;
    *slot = json_incref((json_t *)value);
    json_decref(earlier);
}
