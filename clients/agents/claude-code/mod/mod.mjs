// Lets planlatch's inbox reply to Claude Code, and stop it. The session's process decides both:
// this passes it Claude's events, and carries out its orders.

/**
 * @typedef {any} Claude the API that Claude Code gives a mod
 * @typedef {($: Claude, event: any, next: (event: any) => unknown) => unknown} Hook
 * @typedef {{reply?: string, number?: number, stop?: boolean}} Order
 */

const COMMAND = ["planlatch", "hook", "claude-code"];

/** The sessions whose orders are awaited. */
const listening = new Set();

/** @type {{turnId: string, prompt_id: string} | undefined} */
let running;

/**
 * Runs planlatch's hook, and gives what it printed. Once planlatch has gone, that is nothing.
 * @param {Claude} $
 * @param {string} name
 * @param {object} members
 * @returns {Promise<Order | undefined>}
 */
async function tell($, name, members) {
  try {
    const [env, cwd, info] = await Promise.all([
      $.process.hookEnv(),
      $.session.cwd(),
      $.session.info(),
    ]);
    const input = JSON.stringify({
      hook_event_name: `planlatch.${name}`,
      session_id: env.CLAUDE_CODE_SESSION_ID,
      transcript_path: info.transcriptPath,
      cwd,
      ...members,
    });
    let printed = "";
    for await (const { stream, text } of $.process.spawn({ argv: COMMAND, env, input }))
      if (stream === "stdout") printed += text;
    return JSON.parse(printed);
  } catch {
    return undefined;
  }
}

/**
 * @param {Claude} $
 * @param {string} session_id
 * @param {Order} order
 */
async function submit($, session_id, { reply, number }) {
  let failure;
  try {
    failure = (await $.prompt.submit({ text: reply, asUser: true })).drop;
  } catch (error) {
    failure = String(error);
  }
  await tell($, "submitted", { session_id, number, failure });
}

/**
 * Ends when no order comes. Only an event of Claude's starts it again, so it cannot spin.
 * @param {Claude} $
 * @param {string} [session_id]
 */
async function listen($, session_id) {
  session_id ??= String(await $.session.id());
  if (listening.has(session_id)) return;
  listening.add(session_id);
  for (let order; (order = await tell($, "listen", { session_id }));) {
    if (order.reply !== undefined) submit($, session_id, order);
    // The turn may have just ended by itself.
    else if (order.stop && running) $.turn.abort({ turnId: running.turnId }).catch(() => {});
  }
  listening.delete(session_id);
}

/**
 * @param {Claude} $
 * @param {string} name
 * @param {{prompt_id?: string, session_id?: string, transcript_path?: string}} [members]
 */
async function announce($, name, members = {}) {
  await tell($, name, members);
  await listen($, members.session_id);
}

/** @param {(name: string, hook: Hook) => void} on */
export function register(on) {
  on("session.start", ($, start, proceed) => {
    if (!start.isInteractive) return proceed(start);
    announce($, "ready");

    on("classic.SessionStart", ($, event, next) => {
      // After /resume or /branch, `$` still names the session that has ended.
      const { source, session_id, transcript_path } = event;
      if (source !== "startup") announce($, "ready", { session_id, transcript_path });
      return next(event);
    });
    on("turn.start", async ($, event, next) => {
      if (event.agentId !== undefined) return next(event);
      running = { turnId: event.turnId, prompt_id: (await $.session.info()).promptId };
      announce($, "started", { prompt_id: running.prompt_id });
      return next(event);
    });
    on("turn.complete", ($, event, next) => {
      if (!running || event.turnId !== running.turnId) return next(event);
      if (event.isAborted) announce($, "aborted", { prompt_id: running.prompt_id });
      else listen($);
      running = undefined;
      return next(event);
    });
    return proceed(start);
  });
}
