// A tensor's bytes and guards, 16 to a row. bytes.c says what a row holds.

const ROW_BYTES = 16;
const HALVES = [[0, 1, 2, 3, 4, 5, 6, 7], [8, 9, 10, 11, 12, 13, 14, 15]];
const AUTHORS = {
    "s": "written by the supervisor",
    "x": "written by the exchange",
    "n": "never written",
    "?": "",
};

const authorText = (author) => AUTHORS[author] ?? `written by worker ${author}`;

function unpackByteRow([offset, actual, wanted, marks, authors, element, value, wantedValue]) {
    return { offset, actual, wanted, marks, authors, element, value, wantedValue };
}

const byteOf = (digits, i) => digits.slice(2 * i, 2 * i + 2);

function byteCell(view, row, i) {
    const value = byteOf(row.actual, i);
    const offset = row.offset + i;
    const author = row.authors[i];
    const isGuard = offset < 0 || offset >= view.data_bytes;
    const isWrong = row.marks[i] === "!";
    if (value === "--")
        return el("span", {}, !isGuard && "··");
    const classes = [
        isGuard && "guard",
        isWrong && "wrong",
        isWrong && /[0-9sx]/.test(author) && `by-${author}`,
        row.marks[i] === "^" && "named",
    ];
    const title = [
        `${isGuard ? "guard " : ""}byte ${offset}`,
        view.address && hex(view.address + offset),
        authorText(author),
    ];
    return el(`span.byte.${classes.filter((it) => it).join(".")}`,
        { title: title.filter((it) => it).join(", ") },
        value, isWrong && author !== "?" && el("sub", {}, author));
}

/** Eight bytes, over what was expected of them. A narrow screen puts one half below the other. */
function byteHalf(view, row, columns) {
    const isWanted = (i) => !isDiff && row.marks[i] === "!" && byteOf(row.wanted, i) !== "--";
    return el("div.half", {},
        el("span.offset", {}, String(row.offset + columns[0])),
        columns.map((i) => byteCell(view, row, i)),
        columns.some(isWanted) && [
            el("span.offset", {}, "expected"),
            columns.map((i) => el("span.wanted", {}, isWanted(i) && byteOf(row.wanted, i))),
        ]);
}

/** The first wrong element of a row, as a number. */
function rowRemark({ element, value, wantedValue }) {
    return element && el("div.remark", {},
        `${element} = ${value}`,
        !isDiff && wantedValue && el("div.quiet", {}, `expected ${wantedValue}`));
}

function byteRow(view, row, previous) {
    const nSkipped = previous ? row.offset - previous.offset - ROW_BYTES : 0;
    return [
        nSkipped && el("div.gap", {}, `⋮ ${number(nSkipped)} bytes not shown`),
        el("div.byte-row", {}, HALVES.map((half) => byteHalf(view, row, half)), rowRemark(row)),
    ];
}

function byteView(view) {
    const rows = view.rows.map(unpackByteRow);
    const about = [
        view.layout,
        view.role,
        "row" in view && `row ${view.row}`,
        "region" in view && `region ${view.region}`,
        "tile" in view ? `tile ${view.tile} at ${hex(view.address)}` : "gathered from its tiles",
    ];
    const nMore = view.n_bad_rows - rows.filter((row) => row.marks.includes("!")).length;
    return [
        el("h4", {}, view.tensor, " ", el("small", {}, joined(about, " · "))),
        el("div.hex", {}, rows.map((row, i) => byteRow(view, row, rows[i - 1]))),
        nMore > 0 && quiet(`${counted(nMore, "more row")} with such bytes.`),
    ];
}

function byteLegend(views) {
    const rows = views.flatMap((view) => view.rows.map(unpackByteRow));
    const authors = rows.flatMap((row) => [...row.authors].filter((_, i) => row.marks[i] === "!"));
    const wrong = isDiff ? "differs" : "wrong";
    const key = (classes, author, text) => el("span.key", {},
        el(`span.byte.${classes}`, {}, "ab", author && el("sub", {}, author)), text);
    const authorKey = (author) => (author === "?"
        ? key("wrong", "", wrong)
        : key(`wrong.by-${author}`, author, `${wrong}, ${authorText(author)}`));
    return el("p.quiet.legend", {},
        key("", "", "element byte"),
        key("guard", "", "guard: must not change"),
        [...new Set(authors)].sort().map(authorKey),
        rows.some((row) => row.marks.includes("^")) && key("named", "", "named by a finding"));
}
