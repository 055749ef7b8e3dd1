// Progress, pace and the learning curve.

import { byId, counted, figure, fill, h, svg } from "../dom.js";
import { state, watch } from "../state.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [760, 270, 48, 24, 12, 44];
let drawn = null;

/** Round numbers from 0 to just past `most`. */
function ticks(most) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 10) / 6));
  const step = unit * [1, 2, 5, 10].find((factor) => most / (unit * factor) <= 8);
  return Array.from(
    { length: Math.max(1, Math.ceil(most / step)) + 1 },
    (_, place) => place * step,
  );
}

function chart(curve) {
  const across = ticks(Math.max(...curve.map(({ labels }) => labels)));
  const x = (labels) => LEFT + ((WIDTH - LEFT - RIGHT) * labels) / across.at(-1);
  const y = (f1) => HEIGHT - BOTTOM - ((HEIGHT - TOP - BOTTOM) * f1) / 100;
  const points = (part) => curve.map((point) => `${x(point.labels)},${y(point[part])}`);
  const { f1, labels } = curve.at(-1);
  const summary = `Learning curve: F1 ${f1.toFixed(1)} after ${counted(labels, "label")}`;
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": summary },
    [0, 20, 40, 60, 80, 100].map((value) => [
      svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
      svg("text", { x: LEFT - 16, y: y(value) + 4 }, value),
    ]),
    across.map((value) => svg("text", { x: x(value), y: y(0) + 18 }, figure(value))),
    svg("text", { x: (LEFT + WIDTH - RIGHT) / 2, y: HEIGHT - 4 }, "labelled arguments"),
    svg("text", { transform: `translate(10 ${y(50)}) rotate(-90)` }, "F1 (%)"),
    svg("polygon", { points: [...points("low"), ...points("high").reverse()].join(" ") }),
    svg("polyline", { points: points("f1").join(" ") }),
    curve.map((point) => svg("circle", { cx: x(point.labels), cy: y(point.f1), r: 3 })),
  );
}

const card = (lead, detail) => h("p", { class: "card" }, h("strong", {}, lead), detail);

function cards(progress) {
  const { accepted, sentences, skipped, flagged, drafts, labels, minutes } = progress;
  const pace = progress.sentences_per_hour;
  return [
    card(
      `${counted(accepted, "sentence")} accepted`,
      `of ${figure(sentences)}. ${figure(skipped)} skipped, ${figure(flagged)} flagged, ${figure(drafts)} unfinished.`,
    ),
    card(
      counted(labels, "label"),
      `The model has learnt from ${figure(progress.model_labels)}.${progress.learning ? " A newer one is on its way." : ""}`,
    ),
    card(
      pace === null ? "No pace yet" : `${counted(Math.round(pace), "sentence")} an hour`,
      `${pace === null ? "" : `${counted(Math.round(progress.labels_per_hour), "label")} an hour, of late. `}` +
        `${counted(Math.round(minutes), "minute")} of work so far.`,
    ),
  ];
}

export function enter() {
  const { progress, view } = state;
  if (view !== "progress" || !progress || JSON.stringify(progress) === drawn) return;
  drawn = JSON.stringify(progress);
  const { curve, advice, verdict, notices } = progress;
  fill(byId("figures"), cards(progress));
  fill(
    byId("advice"),
    h("p", { class: verdict === "stopped paying" && "notice" }, advice),
    notices.map((notice) => h("p", { class: "notice" }, notice)),
  );
  fill(byId("curve"), curve.length > 0 && chart(curve));
  fill(
    byId("curve-note"),
    `F1 is measured on the sentences kept aside: so far ${figure(progress.held_aside)}, with ` +
      `${counted(progress.held_aside_labels, "label")}. They are drawn at random and shown without guesses, ` +
      "and the model that is measured never learns from them.",
    curve.length > 0 && " The band is a 95% interval.",
  );
  byId("curve-figures").hidden = !curve.length;
  fill(
    byId("curve-rows"),
    curve.map(({ labels, f1, low, high }) =>
      h(
        "tr",
        {},
        [figure(labels), f1.toFixed(1), `${low.toFixed(1)} to ${high.toFixed(1)}`].map((text) =>
          h("td", { class: "figure" }, text),
        ),
      ),
    ),
  );
}

watch(["progress"], enter);
