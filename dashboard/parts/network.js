// A network in Cytoscape.js, with a legend and a panel for the protein or the interaction that was clicked.

const FONT = "Helvetica, Arial, sans-serif";
const MARGIN = 22;
const STRONG_EDGES = 2; // of each protein; in a dense network its other edges fade until it is pointed at
const MOST_LISTED = 6;

const STYLE = [
  {
    selector: "node[name]",
    style: {
      shape: "round-rectangle",
      "corner-radius": 12,
      width: "data(width)",
      height: "data(height)",
      label: "data(label)",
      color: "data(ink)",
      "background-color": "data(colour)",
      "border-width": 1,
      "border-color": "#1c2733",
      "border-opacity": 0.3,
      "font-family": FONT,
      "font-size": 13,
      "font-weight": 600,
      "text-valign": "center",
    },
  },
  { selector: "node[?bait]", style: { "border-width": 3, "border-opacity": 1 } },
  { selector: "node.centre", style: { "font-size": 17, "corner-radius": 18 } },
  {
    selector: ":parent",
    style: {
      shape: "round-rectangle",
      label: "data(label)",
      color: "#33475b",
      "background-color": "#dfe7ee",
      "background-opacity": 0.4,
      "border-width": 0,
      "font-family": FONT,
      "font-size": 13,
      "font-weight": 600,
      "text-wrap": "wrap",
      "text-max-width": 220,
      "text-margin-y": -3,
      "text-outline-color": "#fff",
      "text-outline-width": 2,
      padding: 8,
    },
  },
  { selector: "edge", style: { width: "data(width)", "line-color": "#8496a7", opacity: 0.6, "curve-style": "straight" } },
  { selector: "edge.spoke", style: { "line-color": "#3f93ab", opacity: 0.5 } },
  {
    selector: "edge[bend]",
    style: { "curve-style": "unbundled-bezier", "control-point-distances": "data(bend)", width: 1.2, opacity: 0.55 },
  },
  { selector: "edge[status = 'new bait-prey']", style: { "line-color": "#d55e00", "line-style": "dashed", opacity: 0.8 } },
  { selector: "edge[status = 'known bait-prey']", style: { "line-color": "#0b6e8a", opacity: 0.7 } },
  { selector: "edge.faint", style: { opacity: "data(faintness)", width: 1 } },
  { selector: "edge[bend].faint", style: { opacity: 0, events: "no" } },
  { selector: "node.dimmed", style: { opacity: 0.25 } },
  { selector: "edge.dimmed", style: { "line-opacity": 0.12 } },
  { selector: "edge.lit, edge[bend].lit", style: { "line-color": "#0b6e8a", opacity: 0.9, events: "yes" } },
  { selector: "node[name]:selected", style: { "border-width": 3, "border-opacity": 0.9 } },
  { selector: "edge:selected", style: { "line-color": "#1c2733", opacity: 1, width: 4 } },
];

function loadCytoscape() {
  return (window.ppikbCytoscape ??= new Promise((onload, onerror) =>
    document.head.append(element("script", { src: "cytoscape.min.js", onload, onerror })),
  ));
}

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 140 ? "#ffffff" : "#1c2733";
}

function sized(nodes, layout) {
  const ruler = element("canvas").getContext("2d");
  return nodes.map((node, place) => {
    const centre = layout === "star" && !place;
    const label = node.name.length > 32 ? `${node.name.slice(0, 31)}…` : node.name;
    ruler.font = `600 ${centre ? 17 : 13}px ${FONT}`;
    const width = ruler.measureText(label).width + (centre ? 34 : 16);
    return { ...node, label, centre, width, height: centre ? 36 : NODE_HEIGHT, ink: inkOn(node.colour) };
  });
}

// Each protein's strongest edges; of equally strong ones, the shortest on the page.
function backbone(edges, boxes) {
  const length = ({ a, b }) => Math.hypot(boxes.get(a).x - boxes.get(b).x, boxes.get(a).y - boxes.get(b).y);
  const tenth = (edge) => Math.round(10 * (edge.weight ?? 1));
  const seen = new Map();
  const count = (id) => seen.set(id, (seen.get(id) ?? 0) + 1).get(id);
  const ranked = [...edges].sort((one, other) => tenth(other) - tenth(one) || length(one) - length(other));
  return new Set(ranked.filter(({ a, b }) => Math.min(count(a), count(b)) <= STRONG_EDGES));
}

function elements({ nodes, edges, layout, height }, width) {
  const boxes = sized(nodes, layout);
  arrange(layout, boxes, width - 2 * MARGIN - 70, height - 2 * MARGIN - NODE_HEIGHT);
  const byId = new Map(boxes.map((box, place) => [box.id, Object.assign(box, { key: `n${place}` })]));
  const isSpoke = ({ a, b }) => byId.get(a).centre || byId.get(b).centre;
  const others = edges.filter((edge) => !isSpoke(edge));
  const strong = others.length > 2 * boxes.length ? backbone(others, byId) : new Set(others);
  const pulledDown = edges.filter((edge) => edge.status?.endsWith("bait-prey"));
  if (pulledDown.length <= 2 * boxes.length) pulledDown.forEach((edge) => strong.add(edge));
  const faintness = Math.min(0.25, (1.5 * boxes.length) / edges.length); // many lines make their own ink
  const groups = layout === "given" ? [...new Set(boxes.map((box) => box.group).filter(Boolean))] : [];
  const parentOf = (box) => (groups.includes(box.group) ? `g${groups.indexOf(box.group)}` : undefined);
  return [
    ...groups.map((label, place) => ({ data: { id: `g${place}`, label }, selectable: false })),
    ...boxes.map((box) => ({
      data: { ...box, id: box.key, protein: box.id, parent: parentOf(box) },
      position: { x: box.x, y: box.y },
      classes: box.centre ? "centre" : "",
    })),
    ...edges.map((edge) => {
      const [a, b] = [byId.get(edge.a), byId.get(edge.b)];
      const data = { ...edge, source: a.key, target: b.key, faintness, width: 0.6 + 1.6 * (edge.weight ?? 0.5) ** 2 };
      if (layout === "star" && !isSpoke(edge)) {
        const inwards = Math.sign(a.x * b.y - a.y * b.x) || 1;
        data.bend = inwards * Math.min(90, 0.4 * Math.hypot(a.x - b.x, a.y - b.y));
      }
      return { data, classes: isSpoke(edge) ? "spoke" : strong.has(edge) ? "" : "faint" };
    }),
  ];
}

function fact(value) {
  if (typeof value === "number") return number(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!Array.isArray(value)) return String(value);
  return value.slice(0, MOST_LISTED).join(", ") + (value.length > MOST_LISTED ? ` and ${value.length - MOST_LISTED} more` : "");
}

function facts(record) {
  const known = Object.entries(record).filter(([, value]) => value !== null && value !== undefined && value !== "");
  return known.map(([key, value]) => element("div", {}, element("span", {}, `${key.replaceAll("_", " ")} `), fact(value)));
}

function describeNode(node) {
  const { name, description, protein, value, group } = node.data();
  const open = pageLink(`Open ${name}`, "protein", { id: protein });
  return [element("h3", {}, name), element("p", {}, description), ...facts({ value, group }), open];
}

function describeEdge(edge) {
  const { a, b, weight, status, evidence } = edge.data();
  const records = (evidence ?? []).flatMap(({ dataset, ...record }) => [
    element("h4", {}, dataset),
    ...facts({ ...record, weight: record.weight === record.score ? null : record.weight }),
  ]);
  const title = element("h3", {}, `${edge.source().data("name")} – ${edge.target().data("name")}`);
  return [title, ...facts({ weight, status }), ...records, pageLink("All about this pair", "pair", { a, b })];
}

function legendKey({ label, colour, href, shape }) {
  const swatch = element("i", { className: shape });
  if (shape === "ramp") swatch.style.background = `linear-gradient(to right, ${colour})`;
  else swatch.style[shape === "node" ? "background" : "borderColor"] = colour;
  return element("span", {}, swatch, href ? element("a", { className: "kb-link", href }, label) : label);
}

function respond(cy, panel) {
  const light = (target) => {
    cy.elements().removeClass("dimmed lit");
    if (!target?.length) return;
    const near = target.isNode() ? target.closedNeighborhood() : target.union(target.connectedNodes());
    cy.elements().not(near).not(":parent").addClass("dimmed");
    near.edges().addClass("lit");
  };
  const selected = () => cy.$(":selected").first();
  cy.on("mouseover", "node[name]", (event) => light(event.target));
  cy.on("mouseout", "node[name]", () => light(selected()));
  cy.on("select unselect", () => {
    const target = selected();
    light(target);
    panel.replaceChildren(...(target.length ? (target.isNode() ? describeNode : describeEdge)(target) : []));
  });
  cy.on("dbltap", "node[name]", (event) => go(pageLink("", "protein", { id: event.target.data("protein") }).href));
}

async function draw(root, data) {
  const canvas = element("div", { className: "kb-canvas", role: "img", ariaLabel: `Network of ${data.name}` });
  const [panel, tools] = ["kb-panel", "kb-tools"].map((className) => element("div", { className }));
  const hint = element("em", {}, "Point at a protein for all its edges; click an edge for its evidence.");
  canvas.style.height = `${data.height}px`;
  root.append(canvas, tools, panel, element("div", { className: "kb-legend" }, ...data.legend.map(legendKey), hint));
  await loadCytoscape();
  if (!root.isConnected) return;

  // The wheel is left to scroll the page; the buttons zoom.
  const settings = { layout: { name: "preset" }, userZoomingEnabled: false, boxSelectionEnabled: false };
  const cy = cytoscape({ container: canvas, elements: elements(data, canvas.clientWidth || 900), style: STYLE, ...settings });
  const fit = () => {
    cy.resize().fit(MARGIN);
    if (cy.zoom() > 1.15) cy.zoom(1.15).center();
  };
  const zoom = (factor) => cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  const save = () =>
    element("a", { href: cy.png({ full: true, scale: 3, bg: "#fff" }), download: `${data.name} network.png` }).click();
  const actions = [["+", "Zoom in", () => zoom(1.3)], ["−", "Zoom out", () => zoom(1 / 1.3)], ["Fit", "Fit", fit], ["PNG", "Save as PNG", save]];
  tools.append(...actions.map(([label, title, onclick]) => element("button", { title, onclick }, label)));
  const resizing = new ResizeObserver(() => (canvas.isConnected ? fit() : root.dispose()));
  root.dispose = () => {
    resizing.disconnect();
    cy.destroy();
  };
  resizing.observe(canvas);
  respond(cy, panel);
  root.cy = cy;
}

export default function (component) {
  whenChanged(component, "kb-network", draw);
}
