// The list of cases, and its filters.

const ROWS_AT_FIRST = 100;
const ROWS_MORE = 1000;

/** By the fragment of the filters, so that Back finds a list as long as it was. */
const nRowsShown = new Map();

const searchWords = (search = "") => search.split(/[\s*]+/).filter((word) => word);

/** The id, and also the names in it as the spec spells them. */
function searchedText(id) {
    return (id.includes("%") ? `${id} ${decodeURIComponent(id)}` : id).toLowerCase();
}

function findCases({ search, status, kind, test, cause, cell, note }) {
    const words = searchWords(search?.toLowerCase());
    const found = cases.filter((it) =>
        (!status || it.status === status) &&
        (!kind || it.kinds.split(", ").includes(kind)) &&
        (!test || it.id === test || it.id.startsWith(`${test}/`)) &&
        (!cause || it.group === Number(cause)) &&
        (!cell || it.cell === Number(cell)) &&
        (!note || (note === "any" ? it.notes.length : it.notes.includes(Number(note)))) &&
        words.every((word) => (it.searched ??= searchedText(it.id)).includes(word)));
    const exact = search && found.find((it) => it.id === search.trim());
    return exact ? [exact, ...found.filter((it) => it !== exact)] : found;
}

/** The filters that the form has no field for. */
function filterWords({ test, cause, cell, note }) {
    const group = cause && data.groups.find((it) => it.number === Number(cause));
    return [
        test && ` in ${test}`,
        group && ` of “${group.title}”`,
        cell && ` of ${castName(Number(cell))}`,
        note && (note === "any" ? " with notes" : ` with the note “${phraseOf(Number(note))}”`),
    ];
}

function showLeftOut({ search, test, status }) {
    const statuses = statusesIn(unlistedCounts).filter((it) => !status || it === status);
    const totals = statuses.map((it) => totalText(unlistedCounts, it)).join(" and ");
    const pattern = searchWords(search).join("*") || test || "*";
    show("left-out", statuses.length && [
        el("p", {}, `The page lists ${number(cases.length)} of ${number(sum(data.counts))} cases. `,
            `It has no room for ${totals}, which it only counts.`),
        commandBox("Search all the cases", searchCommand(pattern)),
    ]);
}

function caseItem({ id, status, kinds, notes }) {
    const remarks = [kinds, notes.length && counted(notes.length, "note")].filter((it) => it);
    return el("li", {},
        statusTag(status), caseLink(id), remarks.length && el("div.quiet", {}, remarks.join("; ")));
}

function showList(filters) {
    const found = findCases(filters);
    const key = fragmentOf(filters);
    const list = byId("list");
    const growTo = (nRows) => {
        nRowsShown.set(key, nRows);
        fill(list, {}, found.slice(list.children.length, nRows).map(caseItem));
        byId("more").hidden = found.length <= nRows;
    };
    for (const name of ["search", "status", "kind"])
        byId(name).value = filters[name] ?? "";
    for (const [cell, cellButton] of castButtons)
        cellButton.setAttribute("aria-pressed", String(cell) === filters.cell);
    show("matches", counted(found.length, "case"), filterWords(filters));
    showLeftOut(filters);
    show("list");
    growTo(nRowsShown.get(key) ?? ROWS_AT_FIRST);
    byId("more").onclick = () => {
        const nRows = list.children.length;
        growTo(nRows + ROWS_MORE);
        list.children[nRows].querySelector("a").focus();
    };
}

function startFilters() {
    const options = (any, values) =>
        [el("option", { value: "" }, any), values.map((value) => el("option", {}, value))];
    const kindLists = [...new Set(cases.map((it) => it.kinds))];
    const kinds = new Set(kindLists.flatMap((it) => (it ? it.split(", ") : [])));
    show("status", options("any status", STATUSES));
    show("kind", options(isDiff ? "any change" : "any finding", [...kinds].sort()));

    // A search is one step for Back, however many keys it took.
    let typedFragment;
    const form = byId("filters");
    form.onsubmit = (event) => event.preventDefault();
    form.onchange = () => { typedFragment = undefined; };
    form.oninput = ({ target }) => {
        const isTyped = target.id === "search";
        const replaces = isTyped && location.hash === typedFragment;
        go({ ...address(), [target.id]: target.value }, { replaces });
        typedFragment = isTyped ? location.hash : undefined;
    };
    byId("clear").onclick = () => go({ case: address().case, source: address().source });
}
