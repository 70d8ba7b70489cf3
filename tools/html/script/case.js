// One case in full: its findings and its pictures, for one run or for both sides of a diff.

/** A side is missing where its run lacks the case. */
function sidesOf(detail) {
    return (isDiff ? [detail.a, detail.b] : [detail.run]).map((side, i) =>
        side && { ...side, run: data.runs[i], faults: numberFaults(side.findings) });
}

/** One part of the case, for each of its sides; nothing if no side has it. */
function part(sides, heading, help, draw) {
    const drawn = sides.map((side, i) => side && draw(side, sides[1 - i]));
    const column = (content, i) => el("div", {},
        isDiff && el("span.tag", {}, "AB"[i]), content || quiet("There is nothing to show."));
    return drawn.some((it) => it) && [
        heading && el("h3", {}, heading),
        help,
        el(`div.${isDiff ? "sides" : ""}`, {}, drawn.map(column)),
    ];
}

/** The picture that shows a fault best comes first. */
function pictures(sides) {
    const present = sides.filter((side) => side);
    const isTimed = present.some((side) => side.faults.some((it) => "exchange_cycle" in it));
    const timelines = part(sides, "Timeline", "", (side, other) =>
        side.timeline && timeline(side, other));
    return [
        present.some((side) => side.n_pieces > 1) &&
            quiet("The case runs in pieces, and the pictures show one."),
        isTimed && timelines,
        part(sides, "Steps and tiles", "", (side) => side.program && programSteps(side)),
        part(sides, "Last instructions",
            quiet("Cycles count from the vertex's start. ",
                "A ? is a digit with bits that come from something unwritten."),
            (side) => side.histories && histories(side)),
        part(sides, "Bytes", byteLegend(present.flatMap((side) => side.bytes)),
            (side) => side.bytes.length && side.bytes.map(byteView)),
        part(sides, "Commands", quiet("Call them from the folder where the run was made."),
            commands),
        part(sides, "Cycles by line", quiet("They are simulated, and added up over all contexts."),
            (side) => side.profiles && profiles(side)),
        part(sides, "Tile memory",
            quiet("Blocks are in order of address. Guards are hatched, ",
                "and ! marks one that was overwritten."),
            (side) => side.memory && memoryMap(side.memory)),
        !isTimed && timelines,
        part(sides, "Parameters", "",
            (side) => el("p.id", {}, [side.codelet, ...side.params].join(" "))),
    ];
}

function drawnCase(detail) {
    const sides = sidesOf(detail);
    const drawn = pictures(sides);
    const verdict = (side) =>
        (isDiff || side.findings.length) && [isDiff && statusTag(side.status), findingList(side)];
    return [
        detail.old_id && quiet("In A it is ", el("code", {}, detail.old_id)),
        detail.changes && changeList(detail),
        part(sides, isDiff && "Verdicts", "", verdict),
        drawn,
    ];
}

function undrawnCase({ id, status, kinds, notes, group }) {
    if (status === "same" && !kinds)
        return quiet("The two runs agree on this case.");
    if (status === "not-run")
        return quiet("One run is unfinished, and did not get to this case.");
    const example = data.groups.find((it) => it.number === group)?.ids[0];
    return [
        el("ul.findings.ruled", {},
            kinds && el("li", {}, kinds.split(", ").map((kind) => kindTag({ kind }))),
            notes.map((note) => el("li", {}, el("span.tag", {}, "note"), phraseOf(note)))),
        details.has(example) && el("p", {}, "The smallest case like it is ", caseLink(example)),
        commandBox("The page has no room to draw this case. See it in full", caseCommand(id)),
    ];
}

/** Its heading and its body. */
function caseView(id) {
    const detail = details.get(id);
    const listed = cases.find((it) => it.id === id);
    const status = (detail ?? listed)?.status;
    const heading = [status && statusTag(status), el("span.id", {}, id)];
    if (detail || listed)
        return [heading, detail ? drawnCase(detail) : undrawnCase(listed)];
    if (!sum(unlistedCounts))
        return [heading, quiet("There is no case with this id.")];
    return [heading, commandBox("The page does not list this case. Look for it", caseCommand(id))];
}
