/* Keeps what the server holds of this machine in step with its daemon. */
#pragma once

#include "sharer.h"

#define PUBLISH_SERIALS_PER_MS 1000

void publish_manifest_within(struct share *share, int64_t ms);

/* These take a record from the feed. */
void publish_item(struct share *share, const json_t *record);
void publish_prompt(struct share *share, const json_t *record);
void publish_deletion(struct share *share, const char *request_id);

void publish_unseen_prompts(struct share *share);
void publish_prompt_deletions(struct share *share);

/* For a reviewer that asks for them. */
void publish_offer_again(struct share *share, const struct topic *topic);
void publish_diff(struct share *share, const struct hash *key);

/* For an asking that no longer waits. Gives false if this daemon knows of no such one. */
bool publish_old_ending(struct share *share, const struct hash *key, const char *request_id);
void publish_refusal_new(struct share *share, const struct hash *key, json_t *refusal);

/* Sends the manifest, and erases what has passed. */
void publish_what_is_due(struct share *share);

/* After the feed has stopped: erases what has ended, and says that the machine is away. */
void publish_last_words(struct share *share);
