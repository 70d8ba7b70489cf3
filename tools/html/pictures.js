// The pictures of one case. Users' text only ever becomes text nodes and attribute values.
"use strict";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child));
  return node;
}

/** An element from "tag.class.class". Children that are false, 0 or empty are left out. */
function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter((name) => name));
  return fill(node, attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const number = (n) => n.toLocaleString("en-US");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const hex = (address) => `0x${address.toString(16)}`;
const quiet = (...text) => el("p.quiet", {}, text);

const ROW_BYTES = 16;
const AUTHORS = { s: "written by the supervisor", x: "written by the exchange", n: "never written", "?": "" };

function byteCell(view, [offset, actual, , marks, authors], i) {
  const value = actual.substr(2 * i, 2), at = offset + i, author = authors[i];
  const isGuard = at < 0 || at >= view.data_bytes, isWrong = marks[i] === "!";
  if (value === "--") return el("td", {}, !isGuard && "··");
  const classes = ["td.byte", isGuard && "guard", isWrong && "wrong", marks[i] === "^" && "named",
    isWrong && /[0-9sx]/.test(author) && `by-${author}`];
  const title = [`${isGuard ? "guard " : ""}byte ${at}`, view.address && hex(view.address + at),
    AUTHORS[author] ?? `written by worker ${author}`];
  return el(classes.filter((name) => name).join("."), { title: title.filter((part) => part).join(", ") },
    value, isWrong && author !== "?" && el("sub", {}, author));
}

function byteRows(view, row, previous, showsWanted) {
  const [offset, , wanted, marks, , element, value, wantedValue] = row;
  const columns = [...Array(ROW_BYTES).keys()];
  const skipped = previous ? offset - previous[0] - ROW_BYTES : 0;
  const place = offset < 0 ? "guard before" : offset + ROW_BYTES > view.data_bytes ? "guard after" : "";
  const isWanted = (i) => marks[i] === "!" && wanted.substr(2 * i, 2) !== "--";
  return [
    skipped && el("tr.gap", {}, el("th", {}, "⋮"),
      el("td", { colspan: ROW_BYTES }, `${number(skipped)} bytes not shown`)),
    el("tr", {}, el("th", {}, String(offset)), columns.map((i) => byteCell(view, row, i)),
      element ? el("td.say", {}, `${element} = ${value}`) : el("td.say.quiet", {}, place)),
    showsWanted && columns.some(isWanted) && el("tr.wanted", {}, el("th", {}, "expected"),
      columns.map((i) => el("td", {}, isWanted(i) && wanted.substr(2 * i, 2))),
      el("td.say", {}, wantedValue && `${element} = ${wantedValue}`)),
  ];
}

function byteView(view, showsWanted) {
  const about = [view.layout, view.role, "row" in view && `row ${view.row}`,
    "region" in view && `region ${view.region}`,
    "tile" in view ? `tile ${view.tile} at ${hex(view.address)}` : "gathered from its tiles"];
  const nMore = view.n_bad_rows - view.rows.filter((row) => row[3].includes("!")).length;
  return [
    el("h4", {}, view.tensor, " ", el("small", {}, about.filter((part) => part).join(" · "))),
    el("div.scroll", {}, el("table.hex", {},
      el("tr.gap", {}, el("th", {}, "offset"), Array.from({ length: ROW_BYTES }, (_, i) => el("td", {}, `+${i}`))),
      view.rows.map((row, i) => byteRows(view, row, view.rows[i - 1], showsWanted)))),
    nMore > 0 && quiet(`${counted(nMore, "more row")} with such bytes.`),
  ];
}

function byteLegend(views, wrong) {
  const rows = views.flatMap((view) => view.rows);
  const authors = new Set(rows.flatMap((row) => [...row[4]].filter((_, i) => row[3][i] === "!")));
  const key = (classes, sub, text) =>
    [el(`span.byte.hex.${classes}`, {}, "ab", sub && el("sub", {}, sub)), text];
  return el("p.quiet.legend", {}, key("", "", "element byte"), key("guard", "", "guard: must not change"),
    [...authors].sort().map((author) => author === "?" ? key("wrong", "", wrong)
      : key(`wrong.by-${author}`, author, `${wrong}, ${AUTHORS[author] ?? `written by worker ${author}`}`)),
    rows.some((row) => row[3].includes("^")) && key("named", "", "named by a finding"));
}

function tileMap(tile, capacity) {
  const blocks = [...tile.blocks].sort((a, b) => a[2] - b[2]);
  let end = 0;
  const boxes = blocks.map(([name, role, address, size, before, after, damagedBefore, damagedAfter]) => {
    const gap = end && address - before - end;
    end = address + size + after;
    const guard = (bytes, isDamaged) => bytes && el(`div.guard.${isDamaged ? "bad" : ""}`,
      { title: `${counted(bytes, "guard byte")} of ${name}` }, isDamaged && "!");
    return [gap >= 1024 && el("div.free", {}, "⋯", el("br", {}), `${number(gap)} B`), guard(before, damagedBefore),
      el(`div.${role}`, { style: `flex-grow: ${size}` }, el("b", {}, name), ` ${role}`, el("br", {}),
        `${number(size)} B at ${hex(address)}`), guard(after, damagedAfter)];
  });
  const nMore = tile.n_blocks - blocks.length;
  return [
    el("h4", {}, `tile ${tile.tile}`,
      el("span.gauge", {}, el("span", { style: `width: ${(100 * tile.used) / capacity}%` })),
      el("small", {}, `${number(tile.used)} of ${number(capacity)} bytes`,
        nMore && `; ${counted(nMore, "more block")} not drawn`)),
    el("div.memory.scroll", {}, boxes),
  ];
}

function memoryMap(memory) {
  return [memory.tiles.map((tile) => tileMap(tile, memory.capacity)),
    memory.n_tiles > memory.tiles.length && quiet(`${memory.tiles.length} of ${counted(memory.n_tiles, "tile")} ` +
      `are drawn. The fullest holds ${counted(memory.fullest, "byte")}.`)];
}

/** A table whose first `nNumbers` columns are numbers. */
function listing(headings, nNumbers, rows) {
  const row = (tag, cells) => el("tr", {}, cells.map((cell, i) => el(`${tag}.${i < nNumbers ? "figure" : ""}`, {}, cell)));
  return el("div.scroll", {}, el("table.listing", {}, row("th", headings), rows.map((cells) => row("td", cells))));
}

const instruction = (text, calls) => [text, calls && el("span.quiet", {}, ` [${calls}]`)];

function histories(side) {
  return [
    side.histories.map(({ title, rows }, i) => el("details.history", i ? {} : { open: "" }, el("summary", {}, title),
      listing(["cycle", "line", "instruction", "wrote"], 1,
        rows.map(([cycle, writes, source, text, calls]) => [number(cycle), source, instruction(text, calls), writes])))),
    side.n_more_histories && quiet(`show --instructions has ${counted(side.n_more_histories, "more context")}.`),
  ];
}

function profile({ kernel, cycles, lines, n_more }) {
  const most = Math.max(1, ...lines.map(([own]) => own));
  const share = (own) => [`${((100 * own) / (cycles || 1)).toFixed(1)}%`,
    el("span.gauge", {}, el("span", { style: `width: ${(100 * own) / most}%` }))];
  return el("div.profile", {},
    el("h4", {}, kernel, " ", el("small", {}, counted(cycles, "cycle"), n_more && `; ${counted(n_more, "cooler line")} not shown`)),
    listing(["cycles", "share", "count", "line", "instruction"], 3,
      lines.map(([own, count, source, text, calls]) => [number(own), share(own), number(count), source, instruction(text, calls)])));
}

function profiles(side) {
  return [side.profiles.map(profile),
    side.n_more_profiles && quiet(`show --profile has ${counted(side.n_more_profiles, "more kernel")}.`)];
}

function changedLines({ rows, n_more }) {
  return [listing(["A", "B", "change", "line", "instruction"], 3, rows),
    n_more && quiet(`and ${number(n_more)} more, none with a larger change`)];
}

const CHART = { width: 800, left: 175, right: 10, track: 20, axis: 18 };

function axisTicks(length) {
  const power = 10 ** Math.floor(Math.log10(Math.max(length / 8, 1)));
  const step = [1, 2, 5, 10].map((n) => n * power).find((n) => length / n <= 8);
  return Array.from({ length: Math.floor(length / step) + 1 }, (_, i) => i * step);
}

function sliceShape([track, start, length, name, detail], x, y) {
  const title = svg("title", {}, `${name}: ${detail}`), top = y(track) - 8, left = x(start);
  if (!length)
    return svg("polygon", { points: `${left},${top + 3} ${left + 4},${top + 8} ${left},${top + 13} ${left - 4},${top + 8}` }, title);
  const context = track.endsWith("supervisor") ? "s" : /worker (\d)/.exec(track)?.[1];
  const width = Math.max(x(start + length) - left, 2);
  // A nested svg clips its text.
  return svg("g", {}, title,
    svg("rect", { x: left, y: top, width, height: 16, rx: 2, class: `by-${context ?? "x"}` }),
    width > 30 && svg("svg", { x: left, y: top, width: width - 2, height: 16 },
      svg("text", { x: 6, y: 12 }, context ? detail : `${name === "send" ? "" : `${name}, `}${counted(length, "word")}`)));
}

function stepChart(step, length) {
  const tracks = [...new Set(step.slices.map((slice) => slice[0]))];
  const height = tracks.length * CHART.track;
  const x = (time) => CHART.left + (time / length) * (CHART.width - CHART.left - CHART.right);
  const y = (track) => (tracks.indexOf(track) + 0.5) * CHART.track;
  const flows = step.slices.filter((slice) => tracks.includes(slice[5]));
  return el("div.scroll", {}, svg("svg", { class: "chart", role: "img", "aria-label": `Timeline of ${step.name}`,
    viewBox: `0 0 ${CHART.width} ${height + CHART.axis}` },
  axisTicks(length).map((time) => [svg("line", { x1: x(time), x2: x(time), y1: 0, y2: height + 3 }),
    svg("text", { class: "axis", x: x(time), y: height + 14, "text-anchor": time > 0.97 * length ? "end" : "middle" }, number(time))]),
  tracks.map((track) => svg("text", { x: CHART.left - 8, y: y(track) + 4, "text-anchor": "end" }, track)),
  step.slices.map((slice) => sliceShape(slice, x, y)),
  flows.map(([track, start, , , , sender, sentAt]) => [
    svg("line", { class: "flow", x1: x(sentAt), y1: y(sender) + 8 * Math.sign(y(track) - y(sender)), x2: x(start), y2: y(track) }),
    svg("circle", { cx: x(start), cy: y(track), r: 2.5 })])));
}

/** A step is drawn to the scale of the longer of itself and the same step of `other`. */
function timeline({ steps, n_steps }, other) {
  const slices = steps.flatMap((step) => step.slices);
  const twinLength = (step, i) => (other?.steps[i]?.name === step.name ? other.steps[i].length : 0);
  return [
    steps.length > 1 && el("div.strip", {}, steps.map((step, i) => el(`div.${step.kind}`,
      { style: `flex-grow: ${step.length}`, title: `${step.name}: ${number(step.length)}` }, `${i} ${step.name}`))),
    steps.map((step, i) => step.slices.length && [
      el("h4", {}, `step ${i}: ${step.name} `, el("small", {}, step.kind,
        step.n_more && `; ${number(step.n_more)} more bars are not drawn`)),
      stepChart(step, Math.max(step.length, twinLength(step, i), 1))]),
    slices.some((slice) => slice[5]) && quiet("A line joins a send to its receive.",
      slices.some((slice) => !slice[2]) && " ◆ is a change of the receiver's mux or incoming pointer."),
    n_steps > steps.length && quiet(`${steps.length} of ${counted(n_steps, "step")} are drawn.`),
  ];
}
