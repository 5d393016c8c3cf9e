// What stands above an item of any kind.
import { addressOfSearch, go, pinnedAddress } from "../frame/address.js";
import { age } from "../frame/age.js";
import { el } from "../frame/dom.js";
import { facts, promptLine, stateBadge } from "../lists/rows.js";

/** @import { Review } from "./review.js" */

/** @param {Review} review */
function itemFacts({ item }) {
  const { project, model, viaAgentSocket, createdAt } = item;
  const search = `project:${/\s/.test(project) ? `"${project}"` : project}`;
  const link = el(
    "a",
    { className: "project", href: addressOfSearch("#/history", search) },
    project,
  );
  const all = facts(item, link, model, viaAgentSocket && "by the agent socket", age(createdAt));
  return Object.assign(all, { title: item.cwd });
}

/** @param {Review} review */
function revisionPicker({ item, revisions }) {
  if (revisions.length < 2)
    return item.revision > 1 && el("span", "badge", `revision ${item.revision}`);
  const options = revisions.map((row) => {
    const address = row.pending ? row.address : pinnedAddress(row);
    const isShown = row.requestId === item.requestId;
    return new Option(`Revision ${row.revision} · ${row.state}`, address, isShown, isShown);
  });
  const picker = el("select", { ariaLabel: "Revision" }, ...options);
  picker.onchange = () => go(picker.value);
  return picker;
}

/** @param {Review} review @param {HTMLElement | undefined} toPane @param {boolean} withSummary */
export function itemHeader(review, toPane, withSummary) {
  const { item } = review;
  const line = el("div", "byline");
  review.keepFilled(line, () => [
    stateBadge(review.item),
    itemFacts(review),
    toPane,
    revisionPicker(review),
  ]);
  const title = el("h1", "", item.title, " ", el("span", "short-id", item.shortId));
  const repeatsTitle = `${item.summary}\n`.startsWith(`${item.title}\n`);
  const rest = item.summary.slice(repeatsTitle ? item.title.length : 0).trim();
  const summary = withSummary && rest && el("p", "summary", rest);
  return el("header", "review-header", title, line, promptLine(item), summary);
}
