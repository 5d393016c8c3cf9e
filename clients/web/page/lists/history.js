import { addressInHistory } from "../frame/address.js";
import { call, identityOf } from "../server/api.js";
import { emptyState } from "../frame/dom.js";
import { pagedList } from "./paged_list.js";
import { itemRow } from "./rows.js";

/** @import { Place, Row } from "../types.js" */

/** @type {import("./paged_list.js").PagedList<Row>} */
const list = {
  title: "History",
  about: "Newest first",
  path: "#/history",
  searchLabel: "Search for words, an id, or project:NAME",
  olderLabel: "Show older items",
  drawEmpty: () => emptyState("Nothing has come yet"),
  async fetchPage(query) {
    const { items, ...page } = await call("items", { state: "all", ...query });
    return { ...page, records: items };
  },
  keyOf: identityOf,
  draw: (item) => itemRow(item, addressInHistory(item), true),
  outdatedBy: "item",
};

/** @param {AbortSignal} signal @param {Place} [place] */
export const historyView = (signal, place) => pagedList(list, signal, place);
