// A case's findings, and the numbered marks that tie each one to its places in the pictures.

/** Numbers a side's faults from 1, and gives each a list for its marks. */
function numberFaults(findings) {
    return findings.filter((it) => !it.is_note)
        .map((it, i) => ({ ...it, number: i + 1, marks: [] }));
}

const faultLabel = (fault) => `✗${fault.number}`;

/** Goes into a picture, and leads back to the finding. `place` is how the finding names it. */
function faultMark(fault, place) {
    const mark = button(faultLabel(fault), () => moveInCase(fault.item));
    mark.className = "mark";
    mark.title = `${fault.kind}: ${fault.message}`;
    if (place)
        fault.marks.push({ mark, place });
    return mark;
}

function kindTag({ kind, is_note: isNote }) {
    if (!isNote)
        return el("span.tag.bad", {}, kind);
    return el("span.tag", {}, kind === "note" ? kind : `${kind}, allowed or expected`);
}

function excerptLine(text, lineNumber, isAtFault) {
    return el(`tr.${isAtFault ? "faulty" : ""}`, {},
        el("th.figure", {}, isAtFault && "✗ ", String(lineNumber)), el("td", {}, text));
}

/** The finding's source line, with the lines around it. */
function excerpt(finding) {
    const found = data.excerpts[finding.excerpt];
    const heading = el("div.id.quiet", {}, finding.source);
    if (!found?.lines) {
        const why = "This file has changed since the run, or is not here, so it is not shown.";
        return finding.source && [heading, found && quiet(why)];
    }
    const lines = found.lines.map((text, i) =>
        excerptLine(text, found.first + i, found.first + i === finding.line));
    return el("div.excerpt", {}, heading, el("table.listing", {}, lines));
}

function faultItem(fault, faults) {
    const isFirstOnItsLine = faults.find((it) => it.source === fault.source) === fault;
    const markButtons = fault.marks.map(({ mark, place }) =>
        button(`Show ${place}`, () => moveInCase(mark)));
    fault.item = el("li", { tabindex: -1 },
        el("span.mark", {}, faultLabel(fault)), kindTag(fault), fault.message,
        isFirstOnItsLine && excerpt(fault),
        markButtons.length && el("div.buttons", {}, markButtons));
    return fault.item;
}

/** Call this after drawing the side's pictures, which make the marks. */
function findingList({ findings, faults, n_more_findings: nMore }) {
    const notes = findings.filter((it) => it.is_note);
    return el("ul.findings.ruled", {},
        faults.map((fault) => faultItem(fault, faults)),
        notes.map((note) => el("li", {}, kindTag(note), note.message)),
        nMore && el("li.quiet", {}, `and ${number(nMore)} more`));
}

function changedLines({ rows, n_more: nMore }) {
    return [
        listing(["A", "B", "change", "line", "instruction"], 3, rows),
        nMore && quiet(`and ${number(nMore)} more, none with a larger change`),
    ];
}

/** How a case differs between the two sides of a diff. */
function changeList({ changes, n_more_changes: nMore }) {
    const makeItem = ([kind, isMinor, message, lines]) => el("li", {},
        el(`span.tag.${isMinor ? "" : "bad"}`, {}, kind), message, lines && changedLines(lines));
    return el("ul.findings.ruled", {},
        changes.map(makeItem), nMore && el("li.quiet", {}, `and ${number(nMore)} more`));
}
