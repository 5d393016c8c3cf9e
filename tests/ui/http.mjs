// `planlatch web` as a client without a browser sees it.
import { once } from "node:events";
import { request } from "node:http";

/** Gives the response as soon as its headers have come. */
export async function send(url, { body, ...options } = {}) {
  const sent = request(url, { agent: false, ...options }).end(body);
  const [response] = await once(sent, "response");
  sent.on("error", () => {});
  return response.on("error", () => {});
}

export const statusOf = async (url, options) => (await send(url, options)).destroy().statusCode;

export function post(web, name, body, headers = { Origin: new URL(web.url).origin }) {
  return statusOf(`${web.url}api/${name}`, { method: "POST", headers, body });
}

/** Sends a call, and gives it once it is written. Its `status` is set when the reply begins. */
export async function startCall(web, name, params) {
  const headers = { Origin: new URL(web.url).origin };
  const call = request(`${web.url}api/${name}`, { agent: false, method: "POST", headers });
  call.done = new Promise((resolve) => {
    call.on("response", (response) => resolve((call.status = response.destroy().statusCode)));
    call.on("error", () => resolve("closed"));
  });
  await once(call.end(JSON.stringify(params)), "finish");
  return call;
}

/** An event stream, whose `text` grows. */
export async function openStream(web) {
  const stream = Object.assign(await send(`${web.url}events`), { text: "" });
  return stream.setEncoding("utf8").on("data", (piece) => (stream.text += piece));
}

/** The params of the call that approves a plan. */
export async function approvalOf(ui, requestId) {
  const { digest } = await ui.get(requestId);
  return { requestId, digest, picks: { accepts: true } };
}
