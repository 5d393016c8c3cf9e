/* `planlatch window ADDRESS`, which tmux runs in an agent's new window. It makes the worktree, runs
 * the agent, and lists a stand-in session until the agent has one of its own.
 *
 * Whoever opened the window listens at that private address, and sends one line. So tmux, which
 * parses and limits its commands, never sees a prompt or a folder:
 *
 *   agent, sessionId, prompt?   of the stand-in
 *   words                       the agent's command line
 *   cwd, worktree?              where it is to run
 *   socket                      the daemon's
 *   path, prefersPath           the opener's PATH, and whether it goes before the window's own
 *
 * The reply is {agent, cwd, terminal} once the agent has run for a moment, or else {error}. */
#pragma once

#define WINDOW_PATIENCE_SECONDS 10

/* Gives an exit status, which is the agent's if that ran. */
int window_run(const char *address);
