// The overview, and the frame around a case's pictures. The address's fragment holds what is
// selected, so Back works and a link can name a case.
"use strict";

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const isDiff = data.kind === "diff";
const LOOKS = {
  fail: ["✗", "bad", "failed"], pass: ["✓", "good", "passed"], skip: ["–", "", "skipped"],
  changed: ["≠", "bad", "changed"], added: ["+", "bad", "added"], removed: ["−", "bad", "removed"],
  "not-run": ["–", "", "not run"], same: ["=", "good", "same"],
};
const STATUSES = Object.keys(LOOKS).filter((status) => data.statuses.includes(status));
const PAGE_ROWS = 100;

const byId = new Intl.Collator("en", { numeric: true }).compare;
const listed = new Set(data.cases.map(([id]) => id));
const details = new Map(data.details.map((detail) => [detail.id, detail]));
const unlistedExamples = [...details.values()].filter((it) => !listed.has(it.id)).map((it) => [it.id, it.status]);
const cases = [...data.cases, ...unlistedExamples]
  .map(([id, status, kinds, cell]) => ({ id, status, kinds: kinds ? kinds.split(", ") : [], cell }))
  .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || byId(a.id, b.id));

const sum = (counts) => counts.reduce((a, b) => a + b, 0);
const countOf = (counts, status) => counts[data.statuses.indexOf(status)] ?? 0;
const tally = (counts) => STATUSES.filter((status) => countOf(counts, status))
  .map((status) => `${number(countOf(counts, status))} ${LOOKS[status][2]}`).join(", ");
const tag = (status) => el(`span.tag.${LOOKS[status][1]}`, {}, `${LOOKS[status][0]} ${status}`);
const pairName = (cell) => `${data.types[Math.floor(cell / data.types.length)]} → ${data.types[cell % data.types.length]}`;
const show = (id, ...children) => { $(id).replaceChildren(); fill($(id), {}, children); };

const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const fragment = (wanted) => `#${new URLSearchParams(Object.entries(wanted).filter(([, value]) => value))}`;
const caseLink = (id) => el("a.id", { href: fragment({ ...state(), source: "", case: id }), onclick: revealCase }, id);

function revealCase() {
  setTimeout(() => { $("case").scrollTop = 0; $("case").focus(); });
}

function showVerdict() {
  const nBad = sum(STATUSES.filter((s) => LOOKS[s][1] === "bad").map((s) => countOf(data.counts, s)));
  const nRun = sum(data.counts) - countOf(data.counts, "skip");
  const words = isDiff ? ["≠ The runs differ", "= No difference"] : ["✗ Failed", "✓ Passed"];
  const verdict = data.unfinished ? "⚠ Unfinished" : !nRun ? "– Nothing ran" : words[nBad ? 0 : 1];
  document.title = `${verdict}: ${data.title}`;
  $("verdict").className = nBad || data.unfinished || !nRun ? "bad" : "";
  show("verdict", el("h1", {}, `${verdict}: ${tally(data.counts) || "no cases"}`),
    el("p", {}, isDiff ? "tilecheck compared " : "tilecheck's report on ", el("code", {}, data.title), ". ",
      data.remarks.join(" ")));
}

function showGroups() {
  if (!data.groups.length) return show("groups");
  const nMore = data.n_groups - data.groups.length;
  show("groups", el("h2", {}, isDiff ? "Cases that changed alike" : "Failures, grouped by likeness"),
    el("ul", {}, data.groups.map((group) => el("li", {},
      el("span.tag.bad", {}, counted(group.count, "case")), el("b", {}, group.title),
      group.shared && el("div.quiet", {}, group.shared),
      el("div", {}, el("span.quiet", {}, group.count > 1 && "smallest: "), caseLink(group.id))))),
    nMore && quiet(`and ${counted(nMore, "smaller group")}`));
}

function showSources() {
  if (!data.sources.length) return;
  show("sources", el("h2", {}, "Coverage"), el("ul", {}, data.sources.map(({ path, totals }) => el("li", {},
    el("a.id", { href: fragment({ ...state(), source: path }), onclick: revealCase }, path), el("div.quiet", {}, totals)))));
}

function openCell(cell) {
  const own = cases.filter((it) => it.cell === cell);
  const first = own.find((it) => it.status === own[0].status && details.has(it.id)) ?? own[0];
  location.hash = fragment({ cell: String(cell), case: first?.id });
}

function mapCell(cell) {
  const [isDefined, ...counts] = data.cells[cell];
  if (!sum(counts))
    return el(`td.${isDefined ? "" : "undefined"}`,
      { title: `${pairName(cell)}: ${isDefined ? "not in this run" : "no such cast"}` }, isDefined && "·");
  const status = STATUSES.find((it) => countOf(counts, it)), label = `${pairName(cell)}: ${tally(counts)}`;
  const nFailed = countOf(counts, "fail");
  return el("td", {}, el(`button.${LOOKS[status][1]}`,
    { type: "button", title: label, "aria-label": label, "data-cell": cell, onclick: () => openCell(cell) },
    LOOKS[status][0], nFailed && nFailed < 100 && String(nFailed)));
}

function showMap() {
  if (!data.cells.some(([, ...counts]) => sum(counts))) return;
  show("map", el("h2", {}, "Casts"), el("div.scroll", {}, el("table", {},
    el("thead", {}, el("tr", {}, el("th", {}, "to →", el("br", {}), "from ↓"),
      data.types.map((type) => el("th", { scope: "col" }, el("span", {}, type))))),
    data.types.map((from, i) => el("tr", {}, el("th", { scope: "row" }, from),
      data.types.map((_, j) => mapCell(i * data.types.length + j)))))),
  quiet("✓ passed, ✗ failures, · not in this run, hatched: no such cast. Click a cell for its cases."));
}

function showTables() {
  const rank = (counts) => STATUSES.findIndex((status) => countOf(counts, status));
  const tests = [...data.tests].sort(([a, ...p], [b, ...q]) => rank(p) - rank(q) || byId(a, b));
  show("tests", el("details", {}, el("summary", {}, "Totals by test"), el("table.plain", {},
    tests.map(([name, ...counts]) => el("tr", {},
      el("td.id", {}, name ? el("a", { href: fragment({ search: name }) }, name) : "all other tests"),
      el("td", {}, tally(counts)))))));
  show("manifest", el("details", isDiff ? { open: "" } : {},
    el("summary", {}, isDiff ? "What differs in how the runs were made" : "How the run was made"),
    el("table.plain", {}, isDiff && el("tr", {}, ["", "A", "B"].map((side) => el("th", {}, side))),
      data.manifest.map(([key, ...values]) => el("tr", {}, el("th", {}, key),
        values.slice(0, isDiff ? 2 : 1).map((value) => el("td.id", {}, value ?? "none")))))));
}

function showList(limit) {
  const { search = "", status, kind, cell } = state();
  const words = search.toLowerCase().split(/[\s*]+/);
  const readable = (id) => id.replace(/%([0-9A-F]{2})/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
  const found = cases.filter((it) => (!status || it.status === status) && (!kind || it.kinds.includes(kind)) &&
    (!cell || it.cell === Number(cell)) &&
    words.every((word) => `${it.id} ${readable(it.id)}`.toLowerCase().includes(word)));
  const nUnlisted = sum(data.counts) - cases.length;
  show("matches", counted(found.length, "case"), data.cells[cell] && ` of ${pairName(Number(cell))}`,
    nUnlisted && `. The page lists ${number(cases.length)} of ${number(sum(data.counts))}; the rest are only counted.`);
  show("list", found.slice(0, limit).map((it) => el("li", {}, tag(it.status), caseLink(it.id),
    it.kinds.length && el("div.quiet", {}, it.kinds.join(", ")))));
  $("more").hidden = found.length <= limit;
  $("more").onclick = () => showList(limit + 10 * PAGE_ROWS);
}

function findings(side) {
  return el("ul.findings", {}, side.findings.map((it) => el("li", {},
    el(`span.tag.${it.is_note ? "" : "bad"}`, {}, it.is_note && it.kind !== "note" ? `note: ${it.kind}` : it.kind),
    it.message, it.file && !it.message.includes(`${it.file}:${it.line}`) && el("code.quiet", {}, ` ${it.file}:${it.line}`))),
  side.n_more_findings && el("li.quiet", {}, `and ${number(side.n_more_findings)} more`));
}

/** One part of a case, for each of its sides; nothing if no side has it. */
function part(sides, heading, help, draw) {
  const drawn = sides.map((side, i) => side && draw(side, sides[1 - i]));
  return drawn.some((it) => it) && [heading && el("h3", {}, heading), help, el(`div.${isDiff ? "sides" : ""}`, {},
    drawn.map((it, i) => el("div", {}, isDiff && el("span.tag", {}, "AB"[i]), it || quiet("nothing to show"))))];
}

function pictures(sides) {
  const present = sides.filter((side) => side), views = present.flatMap((side) => side.bytes ?? []);
  const units = sides.map((side) => side && (side.unit ?? "loads and stores where a kernel has no cycle estimate"));
  const unit = present.length > 1 && units[0] !== units[1] ? `${units[0]} for A, and in ${units[1]} for B` : units.find((it) => it);
  return [
    part(sides, isDiff && "Verdicts", "", (side) => (isDiff || side.findings.length) && [isDiff && tag(side.status), findings(side)]),
    present.some((side) => side.n_pieces > 1) && quiet("The case runs in pieces; the pictures show one."),
    part(sides, "Bytes", byteLegend(views, isDiff ? "differs" : "wrong"),
      (side) => side.bytes?.length && side.bytes.map((view) => byteView(view, !isDiff))),
    part(sides, "Last instructions", quiet("Cycles count from the vertex's start. A ? is a digit with bits that come from something unwritten."),
      (side) => side.histories && histories(side)),
    part(sides, "Profile", quiet("The simulated cycles of each line, added up over all contexts."),
      (side) => side.profiles && profiles(side)),
    part(sides, "Run it again", "", (side) => side.rerun && el("pre", {}, side.rerun)),
    part(sides, "Tile memory", quiet("Blocks in address order. Guards are hatched; ! marks one that was overwritten."),
      (side) => side.memory && memoryMap(side.memory)),
    part(sides, "Timeline", quiet(`Time runs to the right, counted in ${unit}. Point at a bar for details.`),
      (side, other) => side.timeline && [side.unit && quiet(`The case took ${number(side.cycles)} ${side.unit}.`),
        timeline(side.timeline, other?.timeline)]),
    part(sides, "Parameters", "", (side) => el("p.id", {}, [side.codelet, ...side.params].join(" "))),
  ];
}

function showCase() {
  const source = data.sources.find((it) => it.path === state().source);
  if (source) return show("case", coveredSource(source));
  const id = state().case ?? data.groups[0]?.id ?? cases[0]?.id;
  const detail = details.get(id), status = (detail ?? cases.find((it) => it.id === id))?.status;
  if (!status) return show("case", id && quiet("This page does not list that case."));
  show("case", el("h2", {}, tag(status), el("span.id", {}, id)),
    detail?.old_id && quiet("In A it is ", el("code", {}, detail.old_id)),
    detail?.changes && el("ul.findings", {}, detail.changes.map(([kind, isMinor, message, lines]) =>
      el("li", {}, el(`span.tag.${isMinor ? "" : "bad"}`, {}, kind), message, lines && changedLines(lines))),
    detail.n_more_changes && el("li.quiet", {}, `and ${number(detail.n_more_changes)} more`)),
    detail ? pictures(isDiff ? [detail.a, detail.b] : [detail.run])
      : status === "same" ? quiet("The two runs agree on this case.")
        : [quiet("To stay small, this page has no pictures of this case. To see it, run:"),
          el("pre", {}, `${data.command} '${id.replaceAll("'", "'\\''")}'`)]);
}

function update() {
  const now = state();
  for (const name of ["search", "status", "kind"]) $(name).value = now[name] ?? "";
  for (const button of $("map").querySelectorAll("button"))
    button.setAttribute("aria-pressed", button.dataset.cell === now.cell);
  showGroups();
  showSources();
  showList(PAGE_ROWS);
  showCase();
}

function startFilters() {
  const options = (any, values) => [el("option", { value: "" }, any), values.map((value) => el("option", {}, value))];
  show("status", options("any status", STATUSES));
  show("kind", options(isDiff ? "any change" : "any finding", [...new Set(cases.flatMap((it) => it.kinds))].sort()));
  $("filters").onsubmit = (event) => event.preventDefault();
  $("filters").oninput = ({ target }) => location.replace(fragment({ ...state(), [target.id]: target.value }));
  $("clear").onclick = () => { location.hash = fragment({ case: state().case }); };
}

document.body.className = data.kind;
showVerdict();
showMap();
showTables();
startFilters();
update();
addEventListener("hashchange", update);
