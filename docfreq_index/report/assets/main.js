import { followHistory } from "dialogs.js";
import { $, data, draw } from "page.js";
import "review.js";
import "suspects.js";
import "templates.js";

const approach = new IntersectionObserver(
  (entries) => entries.some((each) => each.isIntersecting) && drawModels(),
);

function drawPair() {
  const pair = data.pairs[$("#pair").selectedIndex];
  for (const id of ["observed", "modelled", "totals"]) draw(id, pair[id]);
}

function drawModels() {
  approach.disconnect();
  if (data.pairs.length) {
    $("#pair").onchange = drawPair;
    drawPair();
  }
  draw("scatter", data.scatter);
}

followHistory();
if (data.scatter) {
  approach.observe($("#models"));
  addEventListener("beforeprint", drawModels);
}
