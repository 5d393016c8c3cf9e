import { StandIn } from "../stand_in.mjs";

const blocksOf = ({ content }) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const textOf = (block) =>
  block.text ?? (block.content ? blocksOf(block).map(textOf).join("\n") : "");

/** What has come since the model's last message, and the tool calls that this message had. */
export function newsIn({ messages }) {
  const last = messages.findLastIndex(({ role }) => role === "assistant");
  const fresh = messages.slice(last + 1).flatMap(blocksOf);
  const uses = last < 0 ? [] : blocksOf(messages[last]).filter(({ type }) => type === "tool_use");
  const failed = fresh.some((block) => block.is_error && block.tool_use_id === uses[0].id);
  return { uses, failed, told: fresh.map(textOf).join("\n") };
}

export const planFileIn = (request) =>
  JSON.stringify(request).match(/\/[\w./-]*\/plans\/[\w-]+\.md/)?.[0];

/** A stand-in for the Messages API. `nextUses` gives the tool calls of its next message. */
export class MessagesApi extends StandIn {
  reply(request, response) {
    const message = {
      id: `msg_${process.hrtime.bigint()}`,
      type: "message",
      role: "assistant",
      model: request.model,
      content: [],
      usage: { input_tokens: 1, output_tokens: 1 },
    };
    if (!request.stream) {
      response.setHeader("content-type", "application/json");
      const whole = {
        ...message,
        content: [{ type: "text", text: "ok" }],
        stop_reason: "end_turn",
        input_tokens: 1,
      };
      // Claude checks a model this way before it changes to it. A real server takes a while.
      setTimeout(() => response.end(JSON.stringify(whole)), 300);
      return;
    }
    const uses = request.tools?.length ? this.nextUses(request) : [];

    response.setHeader("content-type", "text/event-stream");
    const send = (type, event) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...event })}\n\n`);
    const sendBlock = (index, content_block, delta) => {
      send("content_block_start", { index, content_block });
      send("content_block_delta", { index, delta });
      send("content_block_stop", { index });
    };
    send("message_start", { message });
    for (const [index, use] of uses.entries()) {
      const delta = { type: "input_json_delta", partial_json: JSON.stringify(use.input) };
      sendBlock(index, { type: "tool_use", ...use, input: {} }, delta);
    }
    if (!uses.length)
      sendBlock(0, { type: "text", text: "" }, { type: "text_delta", text: this.lastWords });
    send("message_delta", {
      delta: { stop_reason: uses.length ? "tool_use" : "end_turn" },
      usage: { output_tokens: 1 },
    });
    send("message_stop");
    response.end();
  }
}

/**
 * On MAKEPLAN, and after a rejection, it proposes the next of its
 * plans (null: without writing a file). Whenever it is let go on, it tries an edit, then a command.
 * `batched` is a command that it sends in the same message as each plan.
 */
export class ClaudeModel extends MessagesApi {
  #written;

  constructor(plans, project, batched) {
    super();
    Object.assign(this, { plans: [...plans], project, batched });
  }

  #propose(request) {
    const content = this.plans.shift();
    if (content === null || content === this.#written) return ["exit", "ExitPlanMode", {}];
    this.#written = content;
    this.planFile = planFileIn(request);
    return ["plan", "Write", { file_path: this.planFile, content }];
  }

  #nextStep(request) {
    const { uses, told, failed } = newsIn(request);
    const after = uses[0]?.id.split("_")[1] ?? "prompt";
    this.calls.push({ model: request.model, after, told, failed });

    const wantsPlan = told.includes("MAKEPLAN") || (after === "exit" && failed);
    if (wantsPlan && after === "prompt" && !/\/plans\//.test(JSON.stringify(request)))
      return ["enter", "EnterPlanMode", {}];
    if ((wantsPlan || after === "enter") && this.plans.length) return this.#propose(request);
    if (after === "plan") return ["exit", "ExitPlanMode", {}];
    if (after === "exit" && !failed && !told.includes("JUSTTALK")) {
      return ["edit", "Write", { file_path: `${this.project}/out.txt`, content: "implemented\n" }];
    }
    if (after === "edit" && !failed) return ["command", "Bash", { command: "perl -e 'print 6*7'" }];
    return undefined;
  }

  nextUses(request) {
    const [step, name, input] = this.#nextStep(request) ?? [];
    const id = `toolu_${step}_${this.calls.length}`;
    const uses = step ? [{ id, name, input }] : [];
    if (step === "exit" && this.batched)
      uses.push({ id: `${id}_batched`, name: "Bash", input: { command: this.batched } });
    return uses;
  }
}

/**
 * Follows a script. Each key is a word of a conversation's first prompt, so a subagent can have its
 * own. Each value lists that conversation's messages, and each message its [tool, input] calls. What
 * the model is told after the second message of WORK is logged as coming after "WORK 2".
 */
export class ScriptedClaudeModel extends MessagesApi {
  constructor(script) {
    super();
    this.script = script;
  }

  nextUses(request) {
    const prompt = blocksOf(request.messages[0]).map(textOf).join("\n");
    const word = Object.keys(this.script).find((word) => prompt.includes(word));
    const sent = request.messages.filter(({ role }) => role === "assistant").length;
    const { told, failed } = newsIn(request);
    this.calls.push({ after: `${word} ${sent}`, told, failed });
    return (this.script[word]?.[sent] ?? []).map(([name, input], index) => ({
      id: `toolu_${word}_${sent}_${index}`,
      name,
      input: typeof input === "function" ? input({ planFile: planFileIn(request) }) : input,
    }));
  }
}
