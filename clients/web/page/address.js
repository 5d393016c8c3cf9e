import { call } from "./api.js";

/** @import { Row } from "./types.js" */

/** The parts of an address such as "#/plan/ID". @param {string} address */
export const partsOf = (address) => address.split("/").slice(1).map(decodeURIComponent);

/** The address of one revision, where `plan.address` leads to the newest. @param {Row} plan */
export const pinnedAddress = (plan) => `#/plan/${encodeURIComponent(plan.requestId)}`;

/** Goes there, even if the page already shows that address. @param {string} address */
export function go(address) {
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

/** The revisions at a session's address, newest first. @param {string} address */
export async function revisionsAt(address) {
  const [kind, , agent, sessionId] = partsOf(address);
  if (kind !== "session") return [];
  const { plans } = await call("list", { state: "all", agent: agent || undefined, sessionId });
  return plans.filter((plan) => plan.address === address);
}
