// Fits a network to the page: as a star, or from the x and y that the server gave its boxes.

const NODE_HEIGHT = 24;
const GAP = 7;

// On an ellipse, spaced by the room that labels need there: their width at the top, their height at the sides.
function ring(boxes, width, height) {
  const meanWidth = boxes.reduce((sum, box) => sum + box.width, 0) / boxes.length + GAP;
  const STEPS = 720;
  const points = [...Array(STEPS + 1).keys()].map((step) => {
    const angle = (2 * Math.PI * step) / STEPS;
    return { x: (Math.sin(angle) * width) / 2, y: (-Math.cos(angle) * height) / 2, room: 0 };
  });
  points.slice(1).forEach((point, step) => {
    const last = points[step];
    point.room = last.room + Math.hypot((point.x - last.x) / meanWidth, (point.y - last.y) / (NODE_HEIGHT + GAP));
  });
  const room = points[STEPS].room;
  const growth = Math.max(1, (1.15 * boxes.length) / room);
  boxes.forEach((box, place) => {
    const point = points.find((point) => point.room >= (room * place) / boxes.length);
    Object.assign(box, { x: point.x * growth, y: point.y * growth });
  });
}

function stretchTo(boxes, width, height) {
  for (const [axis, size] of [["x", width], ["y", height]]) {
    const values = boxes.map((box) => box[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    boxes.forEach((box) => (box[axis] = (size * (box[axis] - low)) / (high - low || 1)));
  }
}

// Pushes overlapping boxes apart, each pair along the axis that needs the least.
function separate(boxes) {
  for (let round = 0, moved = true; moved && round < 200; round++) {
    moved = false;
    boxes.forEach((a, place) => {
      for (const b of boxes.slice(place + 1)) {
        const x = (a.width + b.width) / 2 + GAP - Math.abs(a.x - b.x);
        const y = (a.height + b.height) / 2 + GAP - Math.abs(a.y - b.y);
        if (x < 0.5 || y < 0.5) continue;
        const [axis, overlap] = x < y ? ["x", x] : ["y", y];
        const push = ((a[axis] < b[axis] ? -1 : 1) * overlap) / 2;
        a[axis] += push;
        b[axis] -= push;
        moved = true;
      }
    });
  }
}

function arrange(layout, boxes, width, height) {
  const share = Math.min(1, 0.3 + boxes.length / 20); // a few nodes stay close together
  if (layout === "star") {
    Object.assign(boxes[0], { x: 0, y: 0 });
    if (boxes.length > 1) ring(boxes.slice(1), Math.min(width, 1.9 * height) * share, height * share);
  } else {
    const growth = Math.max(share, Math.sqrt((boxes.length * 5000) / (width * height)));
    stretchTo(boxes, Math.min(width, 2.2 * height) * growth, height * growth);
  }
  separate(boxes);
}

