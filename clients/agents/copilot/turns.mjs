// A Copilot session's turns: what it does in them, how they end, and a reply or a stop.

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/session.mjs").SessionProcess} SessionProcess
 */

/** @param {Session} session @returns {Promise<string | undefined>} */
async function runningCommand(session) {
  const { tasks } = await session.rpc.tasks.list().catch(() => ({ tasks: [] }));
  const task = tasks.find(({ status }) => status === "running");
  return task?.type === "shell" ? task.command : task?.description;
}

/** @param {Session} session @param {SessionProcess} own */
export function followTurns(session, own) {
  /** @type {string | undefined} */
  let error;
  let isPrompted = true;
  own.controls = {
    send: (prompt) => session.send({ prompt }),
    // After an abort, a dialog takes no answer and stays on the screen.
    stop: (closeDialogs) => closeDialogs().then(() => session.abort()),
  };

  /** @param {boolean} [aborted] @returns {Promise<import("../kit/extension/session.mjs").Ending>} */
  async function ending(aborted) {
    const outcome = aborted ? "stopped" : error ? "failed" : "finished";
    const known = { error, isSequel: !isPrompted };
    [error, isPrompted] = [undefined, false];
    return { outcome, ...known, leftRunning: await runningCommand(session) };
  }

  let isWorking = false;
  session.on((event) => {
    if (event.agentId) return;
    if (event.type === "assistant.turn_start") {
      [isWorking, error] = [true, undefined];
      own.send("work");
    } else if (event.type === "user.message") isPrompted ||= event.data.source !== "system";
    else if (event.type === "tool.execution_start") {
      const { toolCallId: id, toolName: tool, arguments: input } = event.data;
      own.send("call", { id, tool, input });
    } else if (event.type === "tool.execution_complete")
      own.send("called", { id: event.data.toolCallId });
    else if (event.type === "model.call_failure" && event.data.source === "top_level")
      own.send("retry", { error: event.data.errorMessage });
    else if (event.type === "session.error") error = event.data.message;
    else if (event.type === "assistant.message" && event.data.content.trim())
      own.send("said", { text: event.data.content });
    else if (event.type === "session.task_complete" && event.data.summary)
      own.send("said", { text: event.data.summary });
    else if (isWorking && (event.type === "assistant.idle" || event.type === "session.idle")) {
      isWorking = false;
      own.rest(ending(event.data.aborted));
    }
  });
}
