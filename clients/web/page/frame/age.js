import { el, setLabel } from "./dom.js";

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const absolute = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

/** @param {number} time */
function ageOf(time) {
  const age = Date.now() - time;
  const unit = UNITS.find(([, length]) => age >= length);
  return unit ? relative.format(-Math.floor(age / unit[1]), unit[0]) : "just now";
}

/** @param {number} time */
export function age(time) {
  const dateTime = new Date(time).toISOString();
  return el("time", { dateTime, title: absolute.format(time) }, ageOf(time));
}

/** In this browser's zone, and with its day unless that is today. @param {number} time */
export function localTime(time) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  const dateStyle = isToday ? undefined : "medium";
  return new Intl.DateTimeFormat(undefined, { dateStyle, timeStyle: "short" }).format(time);
}

export function refreshAges() {
  for (const element of document.querySelectorAll("time"))
    setLabel(element, ageOf(Date.parse(element.dateTime)));
}
