// What each context of a simulated vertex ran last, and the cycles of each source line.

const ROWS_BEFORE_FAULT = 12;

const instruction = (text, calls) => [text, calls && el("span.quiet", {}, ` [${calls}]`)];

/** The index of the row at fault, or -1. An older trace has the line, but no cycle. */
function faultyRow(fault, history, rows) {
    const isOfContext = fault.tile === history.tile && fault.worker === history.worker &&
        (fault.step ?? history.step) === history.step;
    return rows.findLastIndex(({ cycle, source }) =>
        isOfContext && source === fault.source && (fault.vertex_cycle ?? cycle) === cycle);
}

function historyRow({ cycle, writes, source, text, calls }, faults) {
    const marks = faults.map((fault) => faultMark(fault, "the instruction"));
    return {
        cells: [[marks, number(cycle)], instruction(text, calls), writes, source],
        attributes: faults.length ? { class: "faulty" } : {},
    };
}

/** A fault that came before the instructions that the trace keeps. */
function earlierFaultRemark(fault, history, rows) {
    const isEarlier = fault.tile === history.tile && fault.worker === history.worker &&
        fault.vertex_cycle < rows[0]?.cycle;
    return isEarlier && quiet(faultMark(fault), `This was on cycle ${number(fault.vertex_cycle)}, `,
        "before these instructions. Shrink the case, or run it with --trace-level full and print ",
        "what its assembly ran.");
}

function historyView(history, faults, isFirst) {
    const rows = history.rows.map(([cycle, writes, source, text, calls]) =>
        ({ cycle, writes, source, text, calls }));
    const faultyRows = faults.map((fault) => faultyRow(fault, history, rows));
    const marked = faultyRows.filter((i) => i >= 0);
    const table = listing(["cycle", "instruction", "wrote", "line"], 1,
        rows.map((row, i) => historyRow(row, faults.filter((_, j) => faultyRows[j] === i))));

    const nFolded = marked.length ? Math.max(0, Math.min(...marked) - ROWS_BEFORE_FAULT) : 0;
    const folded = [...table.querySelectorAll("tr")].slice(1, 1 + nFolded);
    const unfold = ({ target }) => {
        folded.forEach((row) => { row.hidden = false; });
        target.previousSibling.focus();
        target.remove();
    };
    folded.forEach((row) => { row.hidden = true; });
    return el("details.history", isFirst || marked.length ? { open: "" } : {},
        el("summary", {}, history.title),
        nFolded && button(`Show ${counted(nFolded, "earlier instruction")}`, unfold),
        faults.map((fault) => earlierFaultRemark(fault, history, rows)),
        table);
}

function histories({ histories: all, n_more_histories: nMore, faults }) {
    return [
        all.map((history, i) => historyView(history, faults, i === 0)),
        nMore && quiet(`show --instructions has ${counted(nMore, "more context")}.`),
    ];
}

function profileView({ kernel, cycles, lines, n_more: nMore }, faults) {
    const most = Math.max(1, ...lines.map(([own]) => own));
    const makeRow = ([own, count, source, text, calls]) => {
        const marks = faults.filter((it) => it.source === source).map((it) => faultMark(it));
        const share = [`${((100 * own) / (cycles || 1)).toFixed(1)}%`, gauge(own / most)];
        return {
            cells: [[marks, number(own)], share, number(count), instruction(text, calls), source],
            attributes: marks.length ? { class: "faulty" } : {},
        };
    };
    return el("div.profile", {},
        el("h4", {}, kernel, " ", el("small", {},
            counted(cycles, "cycle"), nMore && `; ${counted(nMore, "cooler line")} not shown`)),
        listing(["cycles", "share", "count", "instruction", "line"], 3, lines.map(makeRow)));
}

function profiles({ profiles: all, n_more_profiles: nMore, faults }) {
    return [
        all.map((profile) => profileView(profile, faults)),
        nMore && quiet(`show --profile has ${counted(nMore, "more kernel")}.`),
    ];
}
