// What every part of the page uses. The corpus's text reaches it only as text nodes, never as markup.
export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const data = JSON.parse($("#data").textContent);

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const oneLine = (text) => text.replace(/\s+/g, " ").trim();
export const folded = (text) => oneLine(text.normalize("NFKC").toLowerCase());

/** `kind` is a tag with any classes, as in "span.tag.value". Children that are false are left out. */
export function element(kind, properties, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  fill(made, children);
  return made;
}

export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

export function bar(part) {
  const filled = element("i");
  filled.style.width = `${100 * part}%`;
  return element("span.bar", {}, filled);
}

export function draw(id, { data, layout }) {
  // Plotly takes longer to start than all the rest, so it waits for the first plot.
  if (!window.Plotly) document.head.append(element("script", {}, $("#plotly").textContent));
  const config = { displayModeBar: false, responsive: true };
  const copy = structuredClone({ data, layout: { ...layout, dragmode: false } });
  Plotly.newPlot(id, { ...copy, config });
}
