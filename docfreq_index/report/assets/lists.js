// Long lists: a page at a time, by kind, and searched.
import { $, $$, fill, folded, number } from "page.js";

/** Show the first items in `#name-list`. "Show more" takes the focus to the first new one. */
export function paged(name, items, row, pageSize) {
  const [list, more] = [$(`#${name}-list`), $(`#${name}-more`)];
  function showUpTo(limit) {
    for (const item of items.slice(list.children.length, limit)) list.append(row(item));
    const shown = list.children.length;
    more.hidden = shown === items.length;
    const count = more.hidden ? "" : `${number(shown)} of ${number(items.length)}`;
    $(`#${name}-count`).textContent = items.length ? count : "Nothing matches.";
  }
  more.onclick = () => {
    const shown = list.children.length;
    showUpTo(3 * shown);
    const first = list.children[shown];
    ($("a, button", first) ?? Object.assign(first, { tabIndex: -1 })).focus();
  };
  fill(list, []);
  showUpTo(pageSize);
}

/** Wire up a section's kinds and search box. Returns the functions to redraw it and to read it. */
export function searchable(name, { items, kind, title, texts, row, pageSize }) {
  const [search, kinds] = [$(`#${name}-search`), $$(`[name=${name}-kind]`)];
  let listed = [];

  function closeness(item, query) {
    const own = folded(title(item));
    const tests = [own === query, own.startsWith(query), own.includes(query)];
    if (tests.includes(true)) return tests.indexOf(true);
    return texts(item).some((text) => text.includes(query)) ? tests.length : -1;
  }

  function refresh() {
    const query = folded(search.value);
    const ranks = Object.groupBy(items(), (item) => (query ? closeness(item, query) : 0));
    const found = [0, 1, 2, 3].flatMap((rank) => ranks[rank] ?? []);
    for (const { value, checked, labels } of kinds) {
      const ofKind = found.filter((item) => !value || kind(item) === value);
      $("small", labels[0]).textContent = number(ofKind.length);
      if (checked) listed = ofKind;
    }
    paged(name, listed, row, pageSize);
  }

  $(`#${name} .tools`).oninput = ({ target }) => {
    if (target === search) kinds[0].checked = true; // a search is of every kind
    refresh();
  };
  refresh();
  return { refresh, listed: () => listed };
}
