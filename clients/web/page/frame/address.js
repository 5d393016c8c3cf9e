import { call } from "../server/api.js";

/** The parts of an address such as "#/plan/ID". @param {string} address */
export const partsOf = (address) =>
  address.split("?")[0].split("/").slice(1).map(decodeURIComponent);

/** The address of one revision, where `plan.address` leads to the newest. @param {{requestId: string}} plan */
export const pinnedAddress = (plan) => `#/plan/${encodeURIComponent(plan.requestId)}`;

/** Where history has an item: that very revision of a plan, or that very turn. @param {import("../types.js").Row} row */
export function addressInHistory(row) {
  if (row.kind === "plan") return pinnedAddress(row);
  return row.pending ? row.address : `#/item/${encodeURIComponent(row.requestId)}`;
}

/** Goes there, even if the page already shows that address. @param {string} address */
export function go(address) {
  if (location.hash !== address) return void (location.hash = address);
  history.replaceState(null, "");
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** The plans of any host or subagent with that session id, newest first. @param {string} address */
async function plansNear(address) {
  const [kind, , agent, sessionId] = partsOf(address);
  if (kind !== "session") return [];
  const { items } = await call("items", {
    state: "all",
    kind: "plan",
    agent: agent || undefined,
    sessionId,
  });
  return items.filter((plan) => `${plan.address}/`.startsWith(`${address}/`));
}

/** Newest first. A session's other plans count from revision 1 again. @param {import("../types.js").Row} plan */
export async function revisionsOf({ address, requestId }) {
  const rows = (await plansNear(address)).filter((row) => row.address === address);
  const own = rows.findIndex((row) => row.requestId === requestId);
  const start = rows.findLastIndex((row, at) => at < own && row.revision === 1) + 1;
  const end = rows.findIndex((row, at) => at >= own && row.revision === 1) + 1;
  return rows.slice(start, end || undefined);
}

/** What a session's address opens. One that was typed may leave out the host. @param {string} address */
export async function newestAt(address) {
  const plans = await plansNear(address);
  return plans.find((plan) => plan.address === address) ?? plans.at(0);
}

/** A list keeps its search in the address. @param {string} path such as "#/history" @param {string} typed */
export const addressOfSearch = (path, typed) =>
  typed.trim() ? `${path}?${new URLSearchParams({ q: typed.trim() })}` : path;
