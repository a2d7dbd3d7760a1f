import { followHistory } from "dialogs.js";
import { $, data, draw } from "page.js";
import "review.js";
import "suspects.js";
import "templates.js";

function drawPair() {
  const pair = data.pairs[$("#pair").selectedIndex];
  for (const id of ["observed", "modelled", "totals"]) draw(id, pair[id]);
}

followHistory();
if (data.pairs?.length) {
  $("#pair").onchange = drawPair;
  drawPair();
}
if (data.scatter) draw("scatter", data.scatter);
