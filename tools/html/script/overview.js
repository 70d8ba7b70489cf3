// The overview's smaller sections: notes, covered sources, tests, and how the run was made.

const NOTES_AT_FIRST = 3;

function showNotes() {
    if (!data.n_noted)
        return;
    const noted = cases.filter((it) => it.notes.length);
    const counts = new Map();
    for (const { notes } of noted) {
        for (const note of new Set(notes))
            counts.set(note, (counts.get(note) ?? 0) + 1);
    }
    const makeItem = ([note, count]) => el("li", {},
        phraseOf(note), " (", filterLink({ note: String(note) }, counted(count, "case")), ")");
    const isWhole = noted.length === data.n_noted && !counts.has(-1);
    show("notes",
        el("h2", {}, "Notes"),
        foldedList([...counts].sort((a, b) => b[1] - a[1]), NOTES_AT_FIRST, "note", makeItem),
        !isWhole && commandBox("The page has only some notes. List them all",
            `${data.command} --notes`));
}

function showSources() {
    if (!data.sources.length)
        return;
    const makeItem = ({ path, totals }) => el("li", {},
        openingLink("a.id", { source: path }, path), el("div.quiet", {}, totals));
    show("sources", el("h2", {}, "Coverage"), foldedList(data.sources, 8, "file", makeItem));
}

function showTests() {
    const byName = new Intl.Collator("en", { numeric: true }).compare;
    const rank = (counts) => STATUSES.indexOf(statusesIn(counts)[0]);
    const tests = data.tests.map(([name, ...counts]) => ({ name, counts }))
        .sort((a, b) => rank(a.counts) - rank(b.counts) || byName(a.name, b.name));
    const makeRow = ({ name, counts }) => el("tr", {},
        el("td.id", {}, name ? filterLink({ test: name }, name) : "all other tests"),
        el("td", {}, name
            ? totalLinks(counts, { test: name })
            : statusesIn(counts).map((status) => totalText(counts, status)).join(", ")));
    show("tests", el("details", {},
        el("summary", {}, "Totals by test"), el("table.plain", {}, tests.map(makeRow))));
}

function showManifest() {
    const makeRow = ([key, ...values]) => el("tr", {},
        el("th", {}, key), data.runs.map((_, i) => el("td.id", {}, values[i] ?? "none")));
    const title = isDiff ? "What differs in how the runs were made" : "How the run was made";
    show("manifest", el("details", isDiff ? { open: "" } : {},
        el("summary", {}, title),
        el("table.plain", {},
            isDiff && el("tr", {}, ["", "A", "B"].map((side) => el("th", {}, side))),
            data.manifest.map(makeRow))));
}
