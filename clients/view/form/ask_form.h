/* The answer form of a question or a permission prompt. Every UI draws this, and keeps no rule of
 * its own. Its texts are safe to show.
 *
 *   form    {parts, yes, no}   the verbs of the two ways to answer, such as "Allow" and "Deny"
 *   part    {header, text, multiple, freeText, choices, given?}
 *             A permission prompt has one, with no header or text. `given` is {chosen, text},
 *             and is there once the item has an answer.
 *   choice  {label, note, key, preset}
 *             `key` is empty past the ninth. Only "allow once" is preset.
 *
 * What the person has picked is:
 *
 *   picks   {parts: [{chosen: [index], text?}]}, or {refuses: true, feedback?} */
#pragma once

#include <planlatch/value.h>

json_t *ask_form_of(const json_t *record);

/* The picks that a draft holds, with its feedback; for NULL, the preset. Its `texts` are named by
 * their part's index. */
json_t *ask_form_picks(const json_t *form, const json_t *draft);

/* A draft's `choice`: "PART.CHOICE" for each pick, as indexes, joined by commas. Free it. */
char *ask_form_choice(const json_t *picks);

json_t *ask_form_part(const json_t *form_or_picks, size_t part);

/* Picks a choice. In a part that takes several, it flips that choice. */
void ask_form_pick(const json_t *form, json_t *picks, size_t part, size_t choice);

/* In a part that takes one answer, a text replaces the choice. A later choice is sent in place of
 * the text, which is kept. */
void ask_form_write(const json_t *form, json_t *picks, size_t part, struct planlatch_text text);

bool ask_form_is_chosen(const json_t *pick, size_t choice);
bool ask_form_is_filled(const json_t *pick);

/* The `answer` for item.answer. The daemon checks it. */
json_t *ask_form_answer(const json_t *record, const json_t *picks);

/* An array of the typed texts in the answer that the item got, untrusted and not yet safe. */
json_t *ask_form_words_given(const json_t *record);
