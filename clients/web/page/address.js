import { call } from "./api.js";

/** The parts of an address such as "#/plan/ID". @param {string} address */
export const partsOf = (address) => address.split("/").slice(1).map(decodeURIComponent);

/** The address of one revision, where `plan.address` leads to the newest. @param {{requestId: string}} plan */
export const pinnedAddress = (plan) => `#/plan/${encodeURIComponent(plan.requestId)}`;

/** Where history has an item: for a plan, that very revision. @param {import("./types.js").Row} row */
export const addressInHistory = (row) => (row.kind === "plan" ? pinnedAddress(row) : row.address);

/** Goes there, even if the page already shows that address. @param {string} address */
export function go(address) {
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

/** The plans of any host or subagent with that session id, newest first. @param {string} address */
async function plansNear(address) {
  const [kind, , agent, sessionId] = partsOf(address);
  if (kind !== "session") return [];
  const { plans } = await call("list", { state: "all", agent: agent || undefined, sessionId });
  return plans.filter((plan) => `${plan.address}/`.startsWith(`${address}/`));
}

/** The revisions at a session's address, newest first. @param {string} address */
export const revisionsAt = async (address) =>
  (await plansNear(address)).filter((plan) => plan.address === address);

/** What a session's address opens. One that was typed may leave out the host. @param {string} address */
export async function newestAt(address) {
  const plans = await plansNear(address);
  return plans.find((plan) => plan.address === address) ?? plans.at(0);
}
