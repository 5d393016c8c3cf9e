// What a browser sees until it has been let in.
import { go } from "./address.js";
import { button, el, emptyState } from "./dom.js";
import { isDevice, send, sendInside } from "../server/sign_in.js";

/** @import { View } from "../types.js" */

function howToPair() {
  const link = el("input", {
    type: "url",
    placeholder: "Or paste its link",
    ariaLabel: "Pairing link",
  });
  const pair = () => go(`#/pair/${encodeURIComponent(link.value.trim().split("/").at(-1) ?? "")}`);
  return [
    el("p", "", "On your computer, run this and scan the code:"),
    el("pre", "", "planlatch pair"),
    link,
    button("Pair", pair, "accent"),
  ];
}

/** @param {string} [problem] @returns {View} */
export function lockedView(problem) {
  const state = isDevice
    ? emptyState(
        "This device is not paired",
        problem && el("p", "problem", problem),
        ...howToPair(),
      )
    : emptyState(
        "This browser has not been let in",
        el("p", "", "Open the address that this command prints. You need to do that only once."),
        el("pre", "", "planlatch web --link"),
      );
  return { element: el("div", "list", state) };
}

/** @param {string} code @returns {Promise<View>} */
export async function pairingView(code) {
  const reply = await send("/pair", JSON.stringify({ code })).catch(() => undefined);
  // A link works once, and a device that is paired may well open it again.
  const isPaired =
    reply?.ok ||
    (isDevice && (await sendInside("api/device.used", "{}").catch(() => undefined))?.ok);
  if (!isPaired)
    return lockedView(
      `Pairing failed: ${(await reply?.text()) || "the server cannot be reached"}.`,
    );
  history.replaceState(null, "", "/#/");
  location.reload();
  return { element: el("p", "loading", "Paired") };
}
