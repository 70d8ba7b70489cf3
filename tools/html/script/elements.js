// Builds elements. Users' text only ever becomes text nodes and attribute values.

const byId = (id) => document.getElementById(id);

/** Children may be nested lists. Those that are false, 0 or empty are left out. */
function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (name.startsWith("on"))
            node.addEventListener(name.slice(2), value);
        else
            node.setAttribute(name, value);
    }
    for (const child of children.flat(Infinity)) {
        if (child)
            node.append(child);
    }
    return node;
}

/** An element from "tag.class.class". */
function el(selector, attributes, ...children) {
    const [tag, ...classes] = selector.split(".");
    const node = document.createElement(tag);
    node.classList.add(...classes.filter((name) => name));
    return fill(node, attributes, children);
}

function svg(tag, attributes, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces what an element of the template holds. */
function show(id, ...children) {
    byId(id).replaceChildren();
    fill(byId(id), {}, children);
}

/** The items that are there, with the separator between them. */
function joined(items, separator) {
    return items.filter((item) => item).map((item, i) => [i > 0 && separator, item]);
}

const numberFormat = new Intl.NumberFormat("en-US");
const number = (n) => numberFormat.format(n);
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const hex = (address) => `0x${address.toString(16)}`;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const quiet = (...text) => el("p.quiet", {}, text);
const button = (text, onclick) => el("button", { type: "button", onclick }, text);

/** What is too wide scrolls by itself, so that the page never does. */
const scrolling = (content) => el("div.scroll", {}, content);

/** A list that starts with its first few items. */
function foldedList(items, nAtFirst, noun, makeItem) {
    const list = el("ul.ruled", {}, items.slice(0, nAtFirst).map(makeItem));
    const rest = items.slice(nAtFirst);
    const unfold = (event) => {
        event.target.remove();
        fill(list, {}, rest.map(makeItem));
        list.children[nAtFirst].querySelector("a").focus();
    };
    return [list, rest.length && button(`Show ${counted(rest.length, `more ${noun}`)}`, unfold)];
}

/** A table whose first columns are numbers. A row is its cells, or `{cells, attributes}`. */
function listing(headings, nNumberColumns, rows) {
    const makeRow = (tag, { cells, attributes = {} }) => el("tr", attributes,
        cells.map((cell, i) => el(`${tag}.${i < nNumberColumns ? "figure" : ""}`, {}, cell)));
    return scrolling(el("table.listing", {},
        makeRow("th", { cells: headings }),
        rows.map((row) => makeRow("td", row.cells ? row : { cells: row }))));
}

function gauge(fraction) {
    return el("span.gauge", {}, el("span", { style: `width: ${100 * fraction}%` }));
}

/** Takes both the eye and the keyboard to a section of the overview. */
function moveToSection(id) {
    byId(id).focus({ preventScroll: true });
    byId(id).scrollIntoView();
}

/** Likewise within the open case. scrollIntoView would move the list beside it too. */
function moveInCase(node) {
    const pane = byId("case");
    node.closest("details")?.setAttribute("open", "");
    node.focus({ preventScroll: true });
    pane.scrollTop += node.getBoundingClientRect().top - pane.getBoundingClientRect().top -
        pane.clientHeight / 2;
}
