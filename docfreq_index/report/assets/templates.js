// The list of templates, and the dialog that shows one.
import { addDialog, address, moveTo } from "dialogs.js";
import { library, showDocument, wordingsIn } from "documents.js";
import { paged, searchable } from "lists.js";
import { $, bar, counted, data, element, fill, folded, number } from "page.js";
import { isShared, onTick, tickBox } from "ticks.js";

const MOST_LINKED = 5;
const largestFirst = data.templates.toSorted((a, b) => b.tokens - a.tokens);
const texts = new Map(data.templates.map((each) => [each.number, [...each.wordings, ...each.terms].map(folded)]));

const cutBox = ({ number, name }) => tickBox("cut", number, { ariaLabel: `Cut ${name}` }, "Cut");
const size = (template) => `${template.share} of the tokens · ${counted(template.documents, "document")}`;

function verdict({ number, doubtful }) {
  const [kind, words] = isShared(number) ? ["shared", "shared content"] : ["wording", "template"];
  return [element(`span.tag.${kind}`, {}, words), doubtful && element("span.tag.doubtful", {}, "doubtful")];
}

function row(template) {
  const link = element("a", { href: address({ template: template.name }) }, template.name);
  return element(
    "article",
    {},
    element("div.heading", {}, link, ...verdict(template), element("span.size.muted", {}, size(template))),
    element("p.preview", {}, template.wordings[0] ?? template.terms.join(", ")),
    cutBox(template),
  );
}

const list = searchable("templates", {
  items: () => ($("#templates-order").value === "size" ? largestFirst : data.templates),
  kind: ({ number }) => (isShared(number) ? "shared" : "template"),
  title: ({ name }) => name,
  texts: ({ number }) => texts.get(number),
  row,
  pageSize: 10,
});

library.then(({ passages }) => {
  for (const { template, text } of passages) texts.get(template)?.push(folded(text));
  if ($("#templates-search").value) list.refresh();
});

// The dialog

let open = {}; // the template in it, its documents, and the one that is shown

/** Let two buttons step through some items. They stay focusable at the ends. */
function stepper(name, items, at, go) {
  $(`#${name}-place`).textContent = `${number(at + 1)} of ${number(items.length)}`;
  for (const [side, item] of [["previous", items[at - 1]], ["next", items[at + 1]]]) {
    Object.assign($(`#${name}-${side}`), { ariaDisabled: !item, onclick: () => item && go(item) });
  }
}

function measurementRow([name, value, part], _, all) {
  const largest = Math.max(...all.map((each) => Math.abs(each[2]))) || 1;
  const side = part > 0 ? "template" : "content";
  const signed = part.toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 1 });
  return element(
    "tr",
    {},
    element("td", {}, name),
    element("td.number", {}, value.toLocaleString("en", { maximumFractionDigits: 2 })),
    element(`td.number.${side}`, {}, bar(Math.abs(part) / largest), signed),
  );
}

/** Name the others of its kind that hold its quotation. */
function showLinked({ number, entry, holds }) {
  const isLinked = (at) => at !== number && holds.includes(at) && isShared(at) === isShared(number);
  const names = largestFirst.filter((each) => isLinked(each.number)).map(({ name }) => name);
  const more = names.length > MOST_LINKED ? [`${names.length - MOST_LINKED} more`] : [];
  $("#linked").hidden = !names.length;
  $("#linked bdi").textContent = entry;
  $("#linked span").textContent = new Intl.ListFormat("en").format([...names.slice(0, MOST_LINKED), ...more]);
}

function showVerdict(template) {
  const among = list.listed().includes(template) ? list.listed() : largestFirst;
  stepper("template", among, among.indexOf(template), ({ name }) => moveTo({ template: name }));
  $("#template-name").textContent = template.name;
  fill($("#template-facts"), [...verdict(template), element("span.muted", {}, size(template)), cutBox(template)]);
  $("#template-reason").textContent = template.verdict;
  $("#template-terms").textContent = template.terms.join(", ");
  $("#confidence").textContent = template.confidence;
  $("#judged").hidden = !template.measurements.length;
  fill($("#measurements"), template.measurements.map(measurementRow));
}

function wordingRow({ text, carriers }) {
  const show = () => {
    open.wording = text;
    moveTo({ template: open.template.name, document: carriers[0].id });
    $("#before").focus();
  };
  const where = carriers && element("button.link", { onclick: show }, counted(carriers.length, "document"));
  return element("li", {}, element("div", { dir: "auto" }, text), where);
}

function showCarriers(template, documents) {
  const carriers = documents.filter((each) => each.templates.includes(template.number));
  const byId = new Intl.Collator("en", { numeric: true }).compare;
  carriers.sort((a, b) => byId(a.id, b.id));
  const found = wordingsIn(carriers, template.number);
  const wordings = found.length ? found : template.wordings.map((text) => ({ text }));
  $("#wordings").hidden = !wordings.length;
  $("#wordings small").textContent = number(wordings.length);
  paged("wordings", wordings, wordingRow, 4);

  $("#carriers").hidden = !carriers.length;
  $("#carriers small").textContent = number(template.documents);
  $("#some-carriers").hidden = carriers.length === template.documents;
  $("#some-carriers span").textContent = number(carriers.length);
  fill($("#document-id"), carriers.map(({ id }) => new Option(id, id)));
  return { template, carriers, typical: mostTypical(found) };
}

/** The document that has most of the common wordings. */
function mostTypical(wordings) {
  const scores = new Map();
  for (const { carriers } of wordings) {
    for (const each of carriers) scores.set(each, (scores.get(each) ?? 0) + carriers.length);
  }
  return [...scores].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function showCarrier(id) {
  const { template, carriers, typical, wording } = open;
  const shown = carriers.find((each) => each.id === id) ?? typical ?? carriers[0];
  open.id = id;
  if (!shown) return;
  const go = (to) => moveTo({ template: template.name, document: to.id });
  stepper("document", carriers, carriers.indexOf(shown), go);
  Object.assign($("#document-id"), { value: shown.id, onchange: ({ target }) => go({ id: target.value }) });
  $("#sides").hidden = !shown.pieces;
  $("#no-sides").hidden = Boolean(shown.pieces);
  if (shown.pieces) showDocument(shown, template.number, wording);
}

addDialog("template", (place) => {
  const template = data.templates.find(({ name }) => name === place.get("template"));
  if (!template) return false;
  library.then(({ documents }) => {
    if (template !== open.template) {
      showVerdict(template);
      showLinked(template);
      open = showCarriers(template, documents);
    }
    showCarrier(place.get("document"));
  });
});
$("#template").onclose = () => (open = {});
onTick(() => open.template && showCarrier(open.id));
