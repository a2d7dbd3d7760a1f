// The reader's decisions, and the settings that they come to. The browser keeps them.
import { $$, data, element } from "page.js";

const { review } = data;
const KEY = `docfreq-review-${data.key}`;
const shared = new Set(review.shared);
const listeners = [];

/** Only what differs from the report's own settings: by template number, and by term. */
let changes;
/** The four lists, each of [entry, the terms or the templates that it means]. */
export let lists;
export let isKept = true;

const means = (entries, key) => entries.some(([, meant]) => meant.includes(key));
const cuts = ({ disable, enable }, at) => !means(disable, at) && (!shared.has(at) || means(enable, at));
const drops = (entries, term) => entries.some(([, terms]) => terms.length === 1 && terms[0] === term);
const TESTS = {
  cut: cuts,
  protect: ({ protect }, term) => means(protect, term),
  add: ({ add }, term) => drops(add, term),
};

export const isShared = (at) => shared.has(at);
export const isTicked = (kind, key) => TESTS[kind](lists, key);
export const isChanged = (kind, key) => isTicked(kind, key) !== TESTS[kind](review, key);
export const changed = (kind) => [...changes[kind].keys()];

function templateLists() {
  const turned = (at, to) => changes.cut.get(at) === to;
  const made = {
    disable: review.disable.filter(([, held]) => !held.some((at) => turned(at, true))),
    enable: review.enable.filter(([, held]) => !held.some((at) => shared.has(at) && turned(at, false))),
  };
  for (const { number, entry, holds } of data.templates) {
    const wanted = changes.cut.get(number) ?? cuts(review, number);
    if (cuts(made, number) !== wanted) made[wanted ? "enable" : "disable"].push([entry, holds]);
  }
  return made;
}

function termList(kind) {
  const unticked = (entry) => changed(kind).some((term) => TESTS[kind]({ [kind]: [entry] }, term));
  const ticked = changed(kind).filter((term) => changes[kind].get(term));
  return [...review[kind].filter((entry) => !unticked(entry)), ...ticked.map((term) => [term, [term]])];
}

function set(kind, key, wanted) {
  if (wanted === TESTS[kind](review, key)) changes[kind].delete(key);
  else changes[kind].set(key, wanted);
}

function tick(kind, key, wanted) {
  set(kind, key, wanted);
  if (kind !== "cut") {
    if (wanted) set(kind === "add" ? "protect" : "add", key, false);
  } else if (wanted) {
    // A quotation in `disable` spares every template that holds it, so those go together.
    for (const { number, holds } of data.templates) {
      if (holds.includes(key) && !shared.has(number)) set(kind, number, true);
    }
  }
  save();
}

export function reset() {
  for (const map of Object.values(changes)) map.clear();
  save();
}

function save() {
  try {
    localStorage.setItem(KEY, JSON.stringify(changes, (_, value) => (value instanceof Map ? [...value] : value)));
  } catch {
    isKept = false;
  }
  announce();
}

function load() {
  let stored = {};
  try {
    stored = JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    isKept = false;
  }
  if (isKept || !changes) {
    changes = Object.fromEntries(Object.keys(TESTS).map((kind) => [kind, new Map(stored[kind])]));
  }
  announce();
}

function announce() {
  lists = { protect: termList("protect"), add: termList("add"), ...templateLists() };
  for (const box of $$(".tick input")) box.checked = isTicked(...box.decides);
  for (const listener of listeners) listener();
}

export function onTick(listener) {
  listeners.push(listener);
}

/** A box that shows one decision. The browser must not refill it: it would go by position. */
export function tickBox(kind, key, properties, caption) {
  const box = element("input", {
    type: "checkbox",
    autocomplete: "off",
    checked: isTicked(kind, key),
    decides: [kind, key],
    onchange: () => tick(kind, key, box.checked),
    ...properties,
  });
  return element("label.tick", {}, box, caption);
}

load();
addEventListener("storage", load); // the same report in another tab
addEventListener("pageshow", ({ persisted }) => persisted && load());
