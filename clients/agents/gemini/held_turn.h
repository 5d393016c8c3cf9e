/* Gemini takes a message from outside in one way: an AfterAgent hook that denies the turn's end has
 * its reason sent on as the next prompt. So that hook is held for as long as a reply may come. */
#pragma once

#include "gemini.h"

/* `setup --replies` gives this to the hooks, which add the member to their events. */
#define GEMINI_REPLIES_VARIABLE "PLANLATCH_GEMINI_REPLIES"
#define GEMINI_TAKES_REPLIES "takes_replies"

/* The AfterAgent hook has come. It is held if the turn leaves an item that can take a reply. */
void held_turn_begin(struct gemini *gemini, struct hook_caller *hook, struct turn_ending ending);

/* Gives the hook any reply that has come. Read the transcript first: after Esc, a reply would make
 * Gemini forget all since the last typed prompt. */
void held_turn_send_reply(struct gemini *gemini);

/* Lets any hook go, and tells the inbox that no reply can be taken, and why. */
void held_turn_release(struct gemini *gemini);

/* The hook that was held has gone. */
void held_turn_lose_hook(struct gemini *gemini);

/* The BeforeAgent hook has come. False if its prompt begins no turn. */
bool held_turn_take_prompt(struct gemini *gemini, const json_t *prompt);

/* The model has answered, which is the only proof of a reply. */
void held_turn_take_answer(struct gemini *gemini);

/* The person has pressed Esc. */
void held_turn_take_cancel(struct gemini *gemini);
