// A source file, with how often each of its lines ran.

function lineLook({ count, nTaken, nWays }) {
    if (!count)
        return { look: "missed", mark: "✗ never" };
    if (nTaken < nWays)
        return { look: "partial", mark: `${nTaken} of ${nWays} ways` };
    return { look: "reached", mark: "✓" };
}

function coveredLine(text, lineNumber, counts) {
    const { look = "", mark } = counts ? lineLook(counts) : {};
    return el(`tr.${look}`, {},
        el("th.figure", {}, String(lineNumber)),
        el("td.figure", {}, counts?.count && number(counts.count)),
        el("td", {}, mark),
        el("td", {}, text));
}

function coveredSource({ text, lines, totals }) {
    if (!lines)
        return quiet("The page has no room for this text. The file of --coverage has every line.");
    const counts = new Map(lines.map(([lineNumber, count, nTaken, nWays]) =>
        [lineNumber, { count, nTaken, nWays }]));
    const rows = text.replace(/\r?\n$/, "").split(/\r?\n/)
        .map((line, i) => coveredLine(line, i + 1, counts.get(i + 1)));
    return [
        quiet(`The cases reached ${totals}. Each line has its number and how often it ran.`),
        scrolling(el("table.listing.covered", {}, rows)),
    ];
}
