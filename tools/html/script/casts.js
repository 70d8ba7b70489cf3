// The grid of source and destination types. It is one stop for Tab, and the arrow keys move in it.

const castButtons = new Map();

function castCell(cell) {
    const [isDefined, ...counts] = data.cells[cell];
    const statuses = statusesIn(counts);
    if (!statuses.length) {
        const title = `${castName(cell)}: ${isDefined ? "not in this run" : "no such cast"}`;
        return isDefined ? el("td", { title }, "·") : el("td.undefined", { title });
    }
    const { symbol, tone } = LOOKS[statuses[0]];
    const label = `${castName(cell)}: ${statuses.map((it) => totalText(counts, it)).join(", ")}`;
    const cellButton = el(`button.${tone}`, {
        "type": "button",
        "title": label,
        "aria-label": label,
        "tabindex": -1,
        "onclick": () => listOnly({ cell: String(cell) }),
        "onkeydown": (event) => moveInGrid(event, cell),
    }, symbol);
    castButtons.set(cell, cellButton);
    return el("td", {}, cellButton);
}

function moveInGrid(event, from) {
    const nTypes = data.types.length;
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -nTypes, ArrowDown: nTypes };
    const step = steps[event.key];
    if (!step)
        return;
    event.preventDefault();
    let cell = from + step;
    while (data.cells[cell] && !castButtons.has(cell))
        cell += step;
    castButtons.get(cell)?.focus();
}

function showCasts() {
    if (!data.cells.some(([, ...counts]) => sum(counts)))
        return;
    const head = el("tr", {},
        el("th", {}, "to →", el("br", {}), "from ↓"),
        data.types.map((to) => el("th", { scope: "col" }, el("span", {}, to))));
    const rows = data.types.map((from, i) => el("tr", {},
        el("th", { scope: "row" }, from),
        data.types.map((_, j) => castCell(i * data.types.length + j))));
    show("casts",
        el("h2", {}, "Casts"),
        el("table", {}, el("thead", {}, head), el("tbody", {}, rows)),
        quiet("✓ passed, ✗ failed, · not in this run, hatched: no such cast. ",
            "Choose a cell to list its cases."));
    const buttons = [...castButtons.values()];
    (buttons.find((it) => it.matches(".bad")) ?? buttons[0]).tabIndex = 0;
}
