import { el } from "./dom.js";

/** A row of tabs, which the arrow keys move along. @param {string[]} labels @param {(index: number) => void} show */
export function tabBar(labels, show) {
  const buttons = labels.map((label, index) =>
    el("button", { role: "tab", className: "plain", onclick: () => show(index) }, label),
  );
  const current = () => buttons.findIndex(({ ariaSelected }) => ariaSelected === "true");
  /** @param {number} index */
  const select = (index) =>
    buttons.forEach((other, at) =>
      Object.assign(other, { ariaSelected: String(at === index), tabIndex: at === index ? 0 : -1 }),
    );
  const element = el("div", { className: "tabs", role: "tablist" }, ...buttons);
  element.onkeydown = ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const offered = buttons.filter(({ hidden }) => !hidden);
    const next = offered.at(
      (offered.indexOf(buttons[current()]) + (key === "ArrowLeft" ? -1 : 1)) % offered.length,
    );
    next?.click();
    next?.focus({ preventScroll: true });
  };
  return { element, buttons, current, select };
}
