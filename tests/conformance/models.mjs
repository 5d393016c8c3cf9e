// Stand-in models that follow cues, one for each API. A step is [tool, input], where the input may
// be a function of the request, or a text to say. CompletionsModel also takes a list of calls.
import * as messages from "../agents/claude/model.mjs";
import * as completions from "../agents/copilot/model.mjs";
import { StandIn } from "../agents/stand_in.mjs";

const cued = (Api) =>
  class extends Api {
    /** All that it has been told since `forget`. */
    told = "";
    #cues = [];
    #steps = [];

    /** While this is a list, each reply to a turn's request waits there, as a function to call. */
    held;

    constructor() {
      super();
      const reply = this.reply.bind(this);
      this.reply = (request, ...rest) =>
        this.held && this.isForTurn(request)
          ? this.held.push(() => reply(request, ...rest))
          : reply(request, ...rest);
    }

    isForTurn(request) {
      return request.tools?.length;
    }

    release() {
      for (const reply of this.held) reply();
      this.held = undefined;
    }

    forget() {
      this.told = "";
      this.#cues = [];
      this.#steps = [];
    }

    /** The next time that it is told this, it takes these steps, one for each request. */
    on(pattern, steps) {
      this.#cues.unshift({ pattern, steps });
    }

    nextStep(told, request) {
      this.told += `${told}\n`;
      this.lastRequest = request;
      const index = this.#cues.findIndex(({ pattern }) => pattern.test(told));
      if (index >= 0) this.#steps = [...this.#cues.splice(index, 1)[0].steps];
      const step = this.#steps.shift();
      return typeof step?.[1] === "function" ? [step[0], step[1](request)] : step;
    }
  };

const newId = () => `call_${process.hrtime.bigint()}`;

function sendEvents(response, events) {
  response.setHeader("content-type", "text/event-stream");
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
}

export class MessagesModel extends cued(messages.MessagesApi) {
  nextUses(request) {
    const [name, input] = this.nextStep(messages.newsIn(request).told, request) ?? [];
    return name ? [{ id: newId(), name, input }] : [];
  }
}

export class CompletionsModel extends cued(completions.CompletionsApi) {
  nextCalls(request) {
    const step = this.nextStep(completions.newsIn(request.messages), request);
    return {
      step: process.hrtime.bigint(),
      tools: Array.isArray(step?.[0]) ? step : step ? [step] : [],
    };
  }
}

export class GeminiModel extends cued(StandIn) {
  reply(request, response, url) {
    const part = request.tools?.length ? this.#nextPart(request) : { text: "{}" };
    const reply = {
      totalTokens: 1,
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    };
    if (url.includes("stream")) sendEvents(response, [reply]);
    else response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  }

  #nextPart(request) {
    const { contents } = request;
    const told = contents
      .slice(contents.findLastIndex(({ role }) => role === "model") + 1)
      .flatMap(({ parts }) => parts)
      .flatMap(({ text, functionResponse }) => text ?? Object.values(functionResponse.response));
    const [name, args] = this.nextStep(told.join("\n"), request) ?? [];
    return name ? { functionCall: { id: newId(), name, args } } : { text: this.lastWords };
  }
}

export class ResponsesModel extends cued(StandIn) {
  isForTurn(request) {
    return !request.text?.format;
  }

  reply(request, response) {
    const step = this.isForTurn(request)
      ? this.nextStep(this.#news(request), request)
      : '{"title":"A title"}';
    const id = newId();
    const text = step ?? this.lastWords;
    const message = { type: "message", role: "assistant", id, content: [] };
    const events = Array.isArray(step)
      ? [{ type: "response.output_item.done", item: this.#call(step, id) }]
      : [
          { type: "response.output_item.added", item: message },
          { type: "response.output_text.delta", delta: text },
          {
            type: "response.output_item.done",
            item: { ...message, content: [{ type: "output_text", text }] },
          },
        ];
    sendEvents(response, [
      { type: "response.created", response: { id } },
      ...events,
      { type: "response.completed", response: { id } },
    ]);
  }

  #call([name, input, namespace], call_id) {
    return typeof input === "string"
      ? { type: "custom_tool_call", name, call_id, input }
      : { type: "function_call", name, namespace, call_id, arguments: JSON.stringify(input) };
  }

  #news({ input }) {
    const isOwn = ({ role, type, call_id }) =>
      role === "assistant" || (type?.endsWith("_call") && /^call_\d+$/.test(call_id));
    return input
      .slice(input.findLastIndex(isOwn) + 1)
      .flatMap(({ content, output }) => content ?? output ?? [])
      .map((part) => part.text ?? part)
      .join("\n");
  }
}
