/* The answer form of any item: what a person may pick, what is picked at first, and what that
 * sends. Every UI draws it, and keeps no rule of its own. Its texts are safe to show.
 *
 *   form    {parts, yes, no, noWithWords, picksFirst, keepsChoice, takesNotes, needsWords,
 *            whyNoYes?}, as in form_kind
 *   part    {choices, legend?, header?, text?, multiple?, freeText?, areToggles?, ifEmpty?, words?}
 *             Toggles need not be picked. For any other part, `ifEmpty` may say what is missing.
 *             `words` is the person's own answer.
 *   choice  {name, label, note, key, preset, chosen, recommended?, afterYes?, allows?, off?}
 *             `key` may be empty. No preset grants the session anything new, whatever the agent
 *             recommends. `afterYes` follows the form's `yes` while the choice is picked.
 *             `allows` names toggles. One that no picked choice allows is `off`: it keeps its
 *             state, and has no effect.
 *
 * What the person has picked and typed is a draft: {choice?, texts?, feedback?, comments?,
 * editedPlan?}. `choice` has the picked names, joined by commas, and is absent for the preset.
 * `texts` has the person's own words, under the index of their part. */
#pragma once

#include "clients/base/text/buffer.h"

/* The names of a plan's choices, besides those of its actions. */
#define FORM_KEEP_MODE "keep_mode"
#define FORM_AUTO_APPROVE_EDITS "autoApproveEdits"
#define FORM_DEFER "deferImplementation"

/* How an answer is worded, by where it was given. */
struct verdict_words {
    const char *here, *in_agent, *by_other;
};

#define VERDICT_WORDS(word)                                                                        \
    { word, word " in agent", word " by other" }

/* All that UIs and commands need to know of a kind of item. */
struct form_kind {
    const char *yes, *no;             /* the verbs that accept and refuse it, such as "Allow" */
    const char *no_with_words;        /* in place of `no`, once the person has written something */
    const char *command, *no_command; /* of planlatch, that accept and refuse it */
    struct verdict_words accepted, refused;

    bool is_document;  /* its text is Markdown, with revisions, line comments and edits */
    bool has_detail;   /* it has the lines of detail.h, whose end must be seen before a yes */
    bool picks_first;  /* a pick begins the answer. Otherwise the yes does, and picks follow it */
    bool keeps_choice; /* a pick may be left over from before, or come from another window */
    bool takes_notes;  /* feedback goes with a yes too */
    bool needs_words;  /* that feedback is the yes, so it cannot be blank without comments */

    const char *answer_member;  /* of a record */
    const char *words_member;   /* of that answer, which has the draft's feedback */
    const char *verdict_member; /* of that answer: true for a yes */
    bool verdict_is_negated;    /* that member is true for a no, and may be left out for a yes */

    json_t *(*parts)(const json_t *record);
    /* The `answer` of item.answer, from the form and the draft that filled it in. */
    json_t *(*answer)(const json_t *record, const json_t *form, const json_t *draft, bool accepts);
    /* The reverse: adds the names that a given answer picked, each after a comma, and its texts.
     * May be NULL. */
    void (*read_answer)(const json_t *record, const json_t *given, struct buffer *names,
                        json_t *texts);
    /* Adds what a given yes granted, to follow `accepted`. May be NULL. */
    void (*describe_grant)(struct buffer *out, const json_t *record, const json_t *given);
    /* May be NULL. A sentence, not yet safe, if this item can only be refused; else NULL. */
    const char *(*why_no_yes)(const json_t *record);
};

const struct form_kind *form_kind_of(const json_t *record);

/* The form as a draft fills it in. For NULL, with the preset. */
json_t *form_of(const json_t *record, const json_t *draft);

size_t form_part_count(const json_t *form);
json_t *form_part(const json_t *form, size_t part);
json_t *form_choices(const json_t *part);

/* These borrow, and give NULL for none. */
json_t *form_chosen(const json_t *part);
json_t *form_choice_named(const json_t *form, const char *name);

/* In a part that takes several, this flips the choice. In any other it is the only one, and NULL
 * leaves none. Where a part that takes one has words too, the choice is what is sent. */
void form_pick(json_t *part, json_t *choice);

/* The `choice` of a draft, for what is picked now. Free it. */
char *form_picked_names(const json_t *form);

/* The first part that a yes still needs, or the count of parts. */
size_t form_first_empty(const json_t *form);

/* The `answer` for item.answer. The daemon checks it. */
json_t *form_answer(const json_t *record, const json_t *draft, bool accepts);

/* The rest read the answer that an item got, in the inbox or in its agent's own dialog. */

enum verdict {
    VERDICT_UNKNOWN, /* the agent's dialog was answered, and nothing shows how */
    VERDICT_YES,
    VERDICT_NO,
};

/* Borrows it; NULL for none. */
const json_t *form_answer_given(const json_t *record);
enum verdict form_verdict(const json_t *record);

/* Its feedback or reply, untrusted; absent for none. */
struct planlatch_text form_words_given(const json_t *record);

/* The draft that it stands for, untrusted and not yet safe; NULL for none. */
json_t *form_draft_sent(const json_t *record);

/* Whether it is what this draft would have sent. */
bool form_was_sent(const json_t *record, const json_t *draft, bool accepts);
