// The corpus's text reaches the page only as text nodes, never as markup.
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const data = JSON.parse($("#data").textContent);
const number = (value) => value.toLocaleString("en");
const folded = (text) => text.normalize("NFKC").toLowerCase();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function draw(id, { data, layout }) {
  const config = { displayModeBar: false, responsive: true };
  const copy = structuredClone({ data, layout: { ...layout, dragmode: false } });
  Plotly.newPlot(id, { ...copy, config });
}

/** Wire up a list's search box, kinds and button. Returns the function that shows it afresh. */
function listing(name, pageSize, matching, show) {
  let limit = pageSize;
  function refresh(newLimit = pageSize) {
    limit = newLimit;
    const kind = $(`[name=${name}-kind]:checked`).value;
    const found = matching(folded($(`#${name}-search`).value.trim()), kind);
    const shown = found.slice(0, limit);
    show(shown);
    const count = `${number(shown.length)} of ${number(found.length)}`;
    $(`#${name}-count`).textContent = found.length ? count : "None";
    $(`#${name}-more`).hidden = shown.length === found.length;
  }
  $(`#${name} .tools`).oninput = () => refresh();
  $(`#${name}-more`).onclick = () => refresh(limit * 3);
  refresh();
  return refresh;
}

// Review. Each list maps what the page shows to the word that the settings have for it.

const LISTS = ["protect", "add", "disable", "enable"];
const initial = Object.fromEntries(LISTS.map((name) => [name, new Map(data.review[name])]));
const chosen = structuredClone(initial);

function choose(list, key, wanted) {
  if (wanted) chosen[list].set(key, initial[list].get(key) ?? key);
  else chosen[list].delete(key);
}

/** The keys that one map of a list has and the other lacks. */
const beyond = (some, others) => [...some.keys()].filter((key) => !others.has(key));

function settings() {
  // JSON is YAML, once the characters that YAML forbids or takes for line breaks are escaped.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const yaml = (value) =>
    JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
  const lines = Object.entries(data.review.others).map(([key, value]) => `${key}: ${yaml(value)}`);
  for (const list of LISTS) {
    const items = [...chosen[list].values()].map((word) => `\n  - ${yaml(word)}`);
    lines.push(`${list}:${items.join("") || " []"}`);
  }
  return lines;
}

function stoplist() {
  // A term of an unticked template is real text there, so it is no longer safe to drop.
  const unticked = [...beyond(chosen.disable, initial.disable), ...beyond(initial.enable, chosen.enable)];
  const spared = new Set(unticked.map((name) => data.review.templates.indexOf(name)));
  const withdrawn = new Set(beyond(initial.add, chosen.add));
  const safe = data.review.stoplist
    .filter(([term, homes]) => !withdrawn.has(term) && !homes.some((at) => spared.has(at)))
    .map(([term]) => term);
  const added = data.suspects.map(({ term }) => term).filter((term) => chosen.add.has(term));
  return [...new Set([...safe, ...added])].filter((term) => !chosen.protect.has(term));
}

function showReview() {
  const terms = stoplist();
  $("#settings").textContent = settings().join("\n");
  $("#stoplist").textContent = terms.join("  ");
  $("#stoplist-count").textContent = `${number(terms.length)} term${terms.length === 1 ? "" : "s"}`;
  const changes = LISTS.flatMap((list) => [
    ...beyond(chosen[list], initial[list]),
    ...beyond(initial[list], chosen[list]),
  ]);
  Object.assign($("#changes"), { textContent: changes.length, hidden: !changes.length });
}

function download(name, lines) {
  const file = new Blob(lines.map((line) => `${line}\n`), { type: "application/octet-stream" });
  element("a", { href: URL.createObjectURL(file), download: name }).click();
}

$("#download-settings").onclick = () => download("docfreq.yaml", settings());
$("#download-stoplist").onclick = () => download("stoplist.txt", stoplist());
showReview();

// Templates

const articles = $$("#template-list article");
const wording = articles.map((article) => folded($("details", article).textContent));
const refreshTemplates = listing(
  "templates",
  8,
  (query, kind) =>
    articles.filter((each, at) => each.dataset.kind === kind && wording[at].includes(query)),
  (shown) => $("#template-list").replaceChildren(...shown),
);

articles.forEach((article, at) => {
  const box = $("input", article);
  const [list, name] = [box.dataset.list, data.review.templates[at]];
  const tickedIfListed = list === "enable";
  box.checked = chosen[list].has(name) === tickedIfListed;
  box.onchange = () => {
    choose(list, name, box.checked === tickedIfListed);
    showReview();
  };
});
if (articles.length) $("details", articles[0]).open = true;

for (const link of $$("a.main")) {
  link.onclick = (event) => {
    event.preventDefault();
    const at = Number(link.dataset.template);
    $("#templates-search").value = "";
    $("[name=templates-kind]").checked = true;
    refreshTemplates(Math.max(at + 1, 8));
    $("details", articles[at]).open = true;
    articles[at].scrollIntoView();
  };
}

// Suspects

function openTerm(suspect) {
  const q = suspect.q_value;
  const facts = [
    `${number(suspect.cf)} occurrences in ${number(suspect.df)} documents`,
    suspect.evidence.length && `Evidence: ${suspect.evidence.join(", ")}`,
    q !== null && (q < 1e-12 ? "q < 1e-12" : `q = ${q.toExponential(1)}`),
  ];
  $("#term-name").textContent = suspect.term;
  $("#verdict").textContent = suspect.verdict;
  $("#evidence").textContent = facts.filter(Boolean).join(" · ");
  $("#term").showModal();
  $("#term .plots").hidden = !suspect.heights.length;
  suspect.heights.forEach((byName, at) => {
    const { traces, layout } = data.blanks[at];
    const filled = Object.entries(byName).map(([name, y]) => ({ ...traces[name], y }));
    draw(["repeats", "distribution"][at], { data: filled, layout });
  });
}

function suspectRow(suspect) {
  const { term } = suspect;
  const [keep, drop] = [["protect", "Keep"], ["add", "Drop"]].map(([list, verb]) =>
    element("input", {
      type: "checkbox",
      checked: chosen[list].has(term),
      ariaLabel: `${verb} ${term}`,
      disabled: !suspect.settable,
      title: suspect.settable ? "" : "The analyzer would read this as another term.",
    }),
  );
  keep.onchange = drop.onchange = ({ target }) => {
    (target === keep ? drop : keep).checked = false;
    choose("protect", term, keep.checked);
    choose("add", term, drop.checked);
    showReview();
  };
  const bar = element("i");
  bar.style.width = `${100 * suspect.share}%`;
  const cells = [
    [element("button", { className: "term", onclick: () => openTerm(suspect) }, term)],
    [element("span", { className: `tag ${suspect.kind}` }, suspect.kind)],
    [element("span", { className: "bar wide" }, bar), `${Math.floor(100 * suspect.share)}%`],
    [number(suspect.df)],
    [number(suspect.real_df)],
    [number(suspect.cf)],
    [suspect.templates.join(", ")],
    [keep],
    [drop],
  ];
  const placed = (cell, at) => element("td", { className: headings[at].className }, ...cell);
  return element("tr", {}, ...cells.map(placed));
}

const headings = $$("#suspects th");
let suspects = data.suspects;
const refreshSuspects = listing(
  "suspects",
  15,
  (query, kind) => {
    const ofKind = suspects.filter((each) => !kind || each.kind === kind);
    const byTerm = ofKind.filter((each) => folded(each.term).includes(query));
    const byTemplate = ofKind.filter((each) => each.templates.map(folded).includes(query));
    return [...new Set([...byTerm, ...byTemplate])];
  },
  (shown) => $("#suspects tbody").replaceChildren(...shown.map(suspectRow)),
);

for (const heading of $$("#suspects th[data-key]")) {
  heading.onclick = () => {
    const { key } = heading.dataset;
    const numeric = heading.classList.contains("number");
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
    const compare = numeric ? (a, b) => a - b : new Intl.Collator().compare;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    suspects = [...data.suspects].sort((a, b) => (descending ? -1 : 1) * compare(a[key], b[key]));
    refreshSuspects();
  };
}

// Models

function drawPair() {
  const pair = data.pairs[$("#pair").selectedIndex];
  for (const id of ["observed", "modelled", "totals"]) draw(id, pair[id]);
}

if (data.pairs?.length) {
  $("#pair").onchange = drawPair;
  drawPair();
}
if (data.scatter) draw("scatter", data.scatter);
