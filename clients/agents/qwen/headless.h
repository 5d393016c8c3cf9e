#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Whether that Qwen runs one prompt and exits. Ask once it has a prompt. */
bool qwen_is_headless(pid_t qwen);
