// The documents in the file, and one of them before and after its cuts.
import { $, $$, counted, data, element, fill, oneLine } from "page.js";
import { changed, isChanged, isTicked } from "ticks.js";

const CONTEXT = 240; // characters that stay in view at each end of a folded stretch
const names = new Map(data.templates.map(({ number, name }) => [number, name]));

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { documents, passages } = await new Response(stream).json();
  for (const each of documents) {
    each.pieces &&= each.pieces.map((piece) => (typeof piece === "number" ? passages[piece] : piece));
  }
  return { documents, passages };
}

/** A piece is the document's own text, a passage {text, template, cut}, or {omitted}. */
export const library = unpack($("#documents").textContent);

/** The distinct wordings of a template, the commonest first, each with its documents. */
export function wordingsIn(documents, template) {
  const found = new Map();
  for (const each of documents) {
    for (const piece of each.pieces ?? []) {
      if (piece.template !== template) continue;
      const wording = (piece.line ??= oneLine(piece.text));
      if (wording) found.set(wording, (found.get(wording) ?? new Set()).add(each));
    }
  }
  const wordings = [...found].map(([text, carriers]) => ({ text, carriers: [...carriers] }));
  return wordings.sort((a, b) => b.carriers.length - a.carriers.length);
}

/** Whether each piece is cut: those that `strip` cuts, but for the templates whose tick has changed. */
function cutsOf(pieces) {
  const isTurned = ({ template }) => template >= 0 && isChanged("cut", template);
  const goes = (piece) => (isTurned(piece) ? isTicked("cut", piece.template) : piece.cut);
  const says = (piece) => piece.omitted || /[\p{L}\p{N}]/u.test(piece.text ?? piece);
  const worded = [...pieces.keys()].filter((at) => says(pieces[at]));
  const cuts = pieces.map(goes);
  for (const [n, end] of worded.slice(1).entries()) {
    // Punctuation between two cuts goes with them.
    const sides = [pieces[worded[n]], pieces[end]];
    if (sides.some(isTurned)) cuts.fill(sides.every(goes), worded[n] + 1, end);
  }
  const isEmptied = pieces.some(isTurned) && worded.every((at) => cuts[at]);
  return isEmptied ? [] : cuts; // none is ever emptied
}

function ownText(text) {
  const characters = [...text];
  if (characters.length < 4 * CONTEXT) return text;
  const middle = element("span", { hidden: true }, characters.slice(CONTEXT, -CONTEXT).join(""));
  const unfold = element("button.gap", {}, `Show ${counted(characters.length - 2 * CONTEXT, "more character")}`);
  unfold.onclick = () => {
    Object.assign(middle, { hidden: false, tabIndex: -1 }).focus({ preventScroll: true });
    unfold.remove();
  };
  const [start, end] = [characters.slice(0, CONTEXT), characters.slice(-CONTEXT)];
  return element("span", {}, start.join(""), unfold, middle, end.join(""));
}

function drawn(piece, isCut, template) {
  if (piece.omitted) {
    return element("span.gap", {}, `${counted(piece.omitted, "character")}, all kept, not in this file`);
  }
  const isOwn = piece.template === template;
  if (!isCut && !isOwn) return ownText(piece.text ?? piece);
  const title = names.get(piece.template) ?? "";
  return element(`${isCut ? "mark" : "span"}${isOwn ? ".own" : ""}`, { title }, piece.text ?? piece);
}

const lines = (space) => (space ? space.split("\n").length : 0);

/** What stays. Of the spaces around a cut only the widest does, so that it leaves no hole. */
function remains(pieces, cuts, template) {
  const nodes = [];
  let [spaces, hasBegun] = [[], false];
  for (const [at, piece] of pieces.entries()) {
    if (cuts[at]) {
      spaces.push(" ");
      if (piece.template === template) nodes.push(element("span.place"));
      continue;
    }
    const isOwnText = typeof piece === "string";
    const words = isOwnText ? piece.trim() : piece;
    if (isOwnText) spaces.push(piece.slice(0, piece.length - piece.trimStart().length));
    if (!words) continue;
    nodes.push(hasBegun && spaces.sort((a, b) => lines(a) - lines(b)).at(-1), drawn(words, false, template));
    hasBegun = true;
    spaces = isOwnText ? [piece.slice(piece.trimEnd().length)] : [];
  }
  return nodes;
}

export function showDocument({ pieces }, template, wording) {
  const cuts = cutsOf(pieces);
  fill($("#before"), pieces.map((piece, at) => drawn(piece, cuts[at], template)));
  fill($("#after"), remains(pieces, cuts, template));
  $("#stays").hidden = !$("#after .own");
  $("#terms-not-shown").hidden = !changed("protect").length && !changed("add").length;
  const at = Math.max($$("#before .own").findIndex((each) => oneLine(each.textContent) === wording), 0);
  for (const pane of [$("#before"), $("#after")]) {
    const place = $$(".own, .place", pane)[at];
    pane.scrollTop = place ? place.offsetTop - pane.clientHeight / 3 : 0;
  }
}
