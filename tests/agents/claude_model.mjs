import { StandIn } from "./stand_in.mjs";

const blocksOf = ({ content }) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const textOf = (block) =>
  block.text ?? (block.content ? blocksOf(block).map(textOf).join("\n") : "");

/**
 * A stand-in for the Messages API. On MAKEPLAN, and after a rejection, it proposes the next of its
 * plans (null: without writing a file). Whenever it is let go on, it tries an edit, then a command.
 */
export class ClaudeModel extends StandIn {
  #written;

  constructor(plans, project) {
    super();
    Object.assign(this, { plans: [...plans], project });
  }

  #propose(request) {
    const content = this.plans.shift();
    if (content === null || content === this.#written) return ["exit", "ExitPlanMode", {}];
    this.#written = content;
    this.planFile = JSON.stringify(request).match(/\/[\w./-]*\/plans\/[\w-]+\.md/)[0];
    return ["plan", "Write", { file_path: this.planFile, content }];
  }

  #nextStep(request) {
    const last = request.messages.findLastIndex(({ role }) => role === "assistant");
    const fresh = request.messages.slice(last + 1).flatMap(blocksOf);
    const lastUse =
      last < 0
        ? undefined
        : blocksOf(request.messages[last]).find(({ type }) => type === "tool_use");
    const after = lastUse?.id.split("_")[1] ?? "prompt";
    const told = fresh.map(textOf).join("\n");
    const failed = fresh.some((block) => block.is_error);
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
    const [step, name, input] = (request.tools?.length && this.#nextStep(request)) || [];
    const events = {
      message_start: { message },
      content_block_start: {
        index: 0,
        content_block: step
          ? { type: "tool_use", id: `toolu_${step}_${this.calls.length}`, name, input: {} }
          : { type: "text", text: "" },
      },
      content_block_delta: {
        index: 0,
        delta: step
          ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
          : { type: "text_delta", text: "TURN-ENDED" },
      },
      content_block_stop: { index: 0 },
      message_delta: {
        delta: { stop_reason: step ? "tool_use" : "end_turn" },
        usage: { output_tokens: 1 },
      },
      message_stop: {},
    };
    response.setHeader("content-type", "text/event-stream");
    for (const [type, event] of Object.entries(events)) {
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...event })}\n\n`);
    }
    response.end();
  }
}
