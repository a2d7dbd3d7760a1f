// The table of suspects, and the dialog that shows one.
import { addDialog, address } from "dialogs.js";
import { searchable } from "lists.js";
import { $, $$, bar, counted, data, draw, element, folded, number } from "page.js";
import { tickBox } from "ticks.js";

const headings = $$("#suspects th");
let sorted = data.suspects;

function row(suspect) {
  const { term, settable } = suspect;
  const box = (kind, verb) =>
    tickBox(kind, term, {
      ariaLabel: `${verb} ${term}`,
      disabled: !settable,
      title: settable ? "" : "The analyzer would read this as another term.",
    });
  const cells = [
    [element("a.term", { href: address({ term }) }, term)],
    [element(`span.tag.${suspect.kind}`, {}, suspect.kind)],
    [bar(suspect.share), suspect.percent],
    [number(suspect.df)],
    [number(suspect.real_df)],
    [number(suspect.cf)],
    [suspect.templates.join(", ")],
    [box("protect", "Keep")],
    [box("add", "Drop")],
  ];
  const placed = (cell, at) => element("td", { className: headings[at].className }, ...cell);
  return element("tr", {}, ...cells.map(placed));
}

const list = searchable("suspects", {
  items: () => sorted,
  kind: ({ kind }) => kind,
  title: ({ term }) => term,
  texts: ({ templates }) => templates.map(folded),
  row,
  pageSize: 15,
});

for (const heading of $$("#suspects th[data-key]")) {
  heading.onclick = () => {
    const { key } = heading.dataset;
    const numeric = heading.classList.contains("number");
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
    const compare = numeric ? (a, b) => a - b : new Intl.Collator().compare;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    sorted = data.suspects.toSorted((a, b) => (descending ? -1 : 1) * compare(a[key], b[key]));
    list.refresh();
  };
}

addDialog("term", (place) => {
  const suspect = data.suspects.find(({ term }) => term === place.get("term"));
  if (!suspect) return false;
  const q = suspect.q_value;
  $("#term-name").textContent = suspect.term;
  $("#verdict").textContent = suspect.verdict;
  $("#evidence").textContent = `${counted(suspect.cf, "occurrence")} in ${counted(suspect.df, "document")}.`;
  $("#q").hidden = q === null;
  $("#q b").textContent = q < 1e-12 ? "q < 1e-12" : `q = ${q.toExponential(1)}`;
  $("#term .plots").hidden = !suspect.heights.length;
  suspect.heights.forEach((byName, at) => {
    const { traces, layout } = data.blanks[at];
    const filled = Object.entries(byName).map(([name, y]) => ({ ...traces[name], y }));
    draw(["repeats", "distribution"][at], { data: filled, layout });
  });
});
