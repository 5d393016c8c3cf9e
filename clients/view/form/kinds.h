/* The rows of form.c's table of kinds, and what they are made with. */
#pragma once

#include "form.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

extern const struct form_kind plan_form, question_form, permission_form, turn_form;

/* Appends a choice, and borrows it back. The label and the note are untrusted. */
json_t *form_add_choice(json_t *choices, const char *name, char key, struct planlatch_text label,
                        struct planlatch_text note);

/* The same for a choice that is named and keyed by its place: "PART.INDEX", and 1 to 9. */
json_t *form_add_numbered(json_t *choices, size_t part, struct planlatch_text label,
                          struct planlatch_text note);

/* Borrows a text member; NULL if it is blank. */
json_t *form_words(const json_t *object, const char *name);

/* The same for a part's own words in a draft. */
json_t *form_own_words(const json_t *draft, size_t part);

/* A new string of safe text, without the white space around it. */
json_t *form_safe_text(struct planlatch_text text);
