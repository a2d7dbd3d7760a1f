// The two files that the ticks make.
import { $, counted, data, element } from "page.js";
import { changed, isKept, isTicked, lists, onTick, reset } from "ticks.js";

const MOST_HELD_BACK = 30;

function settings() {
  // JSON is YAML, once the characters that YAML forbids or takes for line breaks are escaped.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const yaml = (value) =>
    JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
  const lines = Object.entries(data.review.others).map(([key, value]) => `${key}: ${yaml(value)}`);
  for (const [name, entries] of Object.entries(lists)) {
    lines.push(`${name}:${entries.map(([entry]) => `\n  - ${yaml(entry)}`).join("") || " []"}`);
  }
  return lines;
}

/** As `Analysis.stoplist` and `held_back`, from the groups that stoplist.py describes. */
function stoplist() {
  const { minShare, mostRealUses, covers, terms, addable } = data.review.stoplist;
  const known = [];
  const isCut = (at) => (known[at] ??= isTicked("cut", at));
  const spared = covers.map((cover) => cover.length && cover.every(isCut));
  const [safe, heldBack] = [[], []];
  for (const [term, cf, df, groups] of terms) {
    let [cut, realUses] = [0, df];
    for (const [onlyThere, cover, uses] of groups) {
      if (spared[cover]) continue;
      for (const [at, occurrences] of uses) cut += isCut(at) ? occurrences : 0;
      if (uses.every(([at]) => isCut(at))) realUses -= onlyThere;
    }
    if (cut && cut / cf >= minShare) (realUses > mostRealUses ? heldBack : safe).push({ term, cut });
  }
  const ranked = (found) => found.sort((a, b) => b.cut - a.cut).map(({ term }) => term);
  const added = [...addable, ...changed("add")].filter((term) => isTicked("add", term));
  const free = (term) => !isTicked("protect", term);
  return {
    safe: [...new Set([...added, ...ranked(safe)])].filter(free),
    heldBack: ranked(heldBack).filter((term) => free(term) && !added.includes(term)),
  };
}

function show() {
  const { safe, heldBack } = stoplist();
  $("#settings").textContent = settings().join("\n");
  $("#stoplist").textContent = safe.join("  ");
  $("#stoplist-count").textContent = counted(safe.length, "term");
  $("#some-stoplist").hidden = !safe.length;
  $("#no-stoplist").hidden = safe.length > 0;
  $("#held-back").hidden = !heldBack.length;
  $("#held-back span").textContent =
    heldBack.slice(0, MOST_HELD_BACK).join(", ") + (heldBack.length > MOST_HELD_BACK ? " …" : "");
  const changes = ["cut", "protect", "add"].flatMap(changed).length;
  Object.assign($("#changes"), { textContent: changes, hidden: !changes });
  $("#reset").hidden = !changes;
  $("#not-kept").hidden = isKept;
}

function download(name, lines) {
  const file = new Blob(lines.map((line) => `${line}\n`), { type: "application/octet-stream" });
  element("a", { href: URL.createObjectURL(file), download: name }).click();
}

$("#download-settings").onclick = () => download("docfreq.yaml", settings());
$("#download-stoplist").onclick = () => download("stoplist.txt", stoplist().safe);
$("#reset").onclick = () => {
  if (!confirm("Undo all your ticks?")) return;
  reset();
  $("#download-settings").focus();
};
onTick(show);
show();
