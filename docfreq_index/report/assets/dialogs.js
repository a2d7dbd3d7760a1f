// A dialog is a place in the browser's history: "#term=x" opens the one with the id "term".
import { $, $$ } from "page.js";

const views = new Map();
let openedHere = false; // whether Back leads to this page with no dialog

export const address = (place) => `#${new URLSearchParams(place)}`;

/** `show` fills the dialog from the address, and returns false if that names nothing. */
export function addDialog(id, show) {
  views.set(id, show);
  const dialog = $(`#${id}`);
  $(".close", dialog).onclick = leave;
  dialog.oncancel = (event) => {
    event.preventDefault();
    leave();
  };
}

/** Move within a dialog, so that one Back still closes it. */
export function moveTo(place) {
  history.replaceState(history.state, "", address(place));
  follow();
}

function leave() {
  if (openedHere) return history.back();
  history.replaceState(null, "", "#");
  follow();
}

function follow() {
  const place = new URLSearchParams(location.hash.slice(1));
  for (const dialog of $$("dialog[open]")) if (!place.has(dialog.id)) dialog.close();
  for (const [id, show] of views) {
    if (!place.has(id)) continue;
    const dialog = $(`#${id}`);
    dialog.open || dialog.showModal(); // first, since a plot needs to know its width
    if (show(place) === false) dialog.close();
  }
}

export function followHistory() {
  addEventListener("hashchange", () => {
    openedHere = !$("dialog[open]");
    follow();
  });
  follow();
}
