const PAGE = 10;
const byId = (id) => document.getElementById(id);
const systems = [...byId("system").options].map((option) => option.text);

const bytes = Uint8Array.from(atob(byId("explorer-data").textContent), (c) => c.charCodeAt(0));
const unzipped = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
const sentences = await new Response(unzipped).json();

// Keyboards and corpora differ in their quotes, in case, and in ß for ss.
const searchable = (text) => text.replace(/[‘’‚‛ʼ`´]/g, "'").replace(/[“”„‟«»]/g, '"')
  .normalize("NFKC").toLowerCase().replaceAll("ß", "ss");
for (const s of sentences) s.text = searchable([s.source, s.reference, ...s.outputs].join("\n"));

// Strings are appended as text nodes, so corpus text never becomes markup.
function element(tag, children, className = "") {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function shaded(text, other) {
  const split = (line) => line.split(/([\p{L}\p{N}]+)/u);
  const known = new Set(split(other.toLowerCase()));
  return split(text).map((piece, i) =>
    i % 2 && !known.has(piece.toLowerCase()) ? element("mark", [piece]) : piece);
}

function outputs(rows) {
  const cells = rows.flatMap(([name, text]) => [element("dt", [name]), element("dd", text)]);
  return element("dl", cells, "outputs");
}

function folded(title, content) {
  return element("details", [element("summary", [title]), content]);
}

function card(s, system, baseline) {
  const row = (i, text) => [`${systems[i]} · ${s.scores[i].toFixed(1)}`, text];
  const gain = s.scores[system] - s.scores[baseline];
  const sign = gain > 0 ? "gain" : gain < 0 ? "loss" : "";
  const change = element("b", [`${gain < 0 ? "−" : "+"}${Math.abs(gain).toFixed(1)}`], sign);
  const node = element("article", [
    element("div", [`Sentence ${s.line} · `, change], "note"),
    outputs([
      ["source", [element("i", [s.source])]],
      ["reference", [s.reference]],
      row(system, shaded(s.outputs[system], s.outputs[baseline])),
      row(baseline, shaded(s.outputs[baseline], s.outputs[system])),
    ]),
    folded("Every system", outputs(s.outputs.map((text, i) => row(i, [text])))),
  ], "sentence");
  for (const [name, drawing] of Object.entries(s.derivations)) {
    // The drawing was escaped when the report was written.
    const content = Object.assign(element("div", []), { innerHTML: drawing });
    node.append(folded(`How ${name} translated it`, content));
  }
  return node;
}

let matches = [];

function showMore() {
  const [system, baseline] = ["system", "baseline"].map((id) => byId(id).selectedIndex);
  const list = byId("sentences");
  const next = matches.slice(list.children.length, list.children.length + PAGE);
  list.append(...next.map((s) => card(s, system, baseline)));
  byId("more").hidden = list.children.length === matches.length;
}

function update() {
  const [system, baseline] = ["system", "baseline"].map((id) => byId(id).selectedIndex);
  const gain = (s) => s.scores[system] - s.scores[baseline];
  const words = searchable(byId("search").value).split(/\s+/);
  const direction = Number(byId("order").value);
  matches = sentences.filter((s) => words.every((word) => s.text.includes(word)));
  matches.sort((a, b) => direction * (gain(a) - gain(b)));
  const count = (sign) => matches.filter((s) => Math.sign(gain(s)) === sign).length;
  byId("matches").textContent = `${matches.length} of ${sentences.length} sentences: ` +
    `${systems[system]} scores higher on ${count(1)}, lower on ${count(-1)} and the same on ${count(0)}.`;
  for (const entry of byId("compared").children) {
    entry.hidden = ![system, baseline].includes(Number(entry.dataset.system));
  }
  byId("sentences").replaceChildren();
  showMore();
}

for (const id of ["search", "system", "baseline", "order"]) byId(id).addEventListener("input", update);
byId("more").addEventListener("click", showMore);
afterRestoring(update);
