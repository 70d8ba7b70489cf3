// The fragment of the page's address holds the filters and what is open. So Back undoes each
// change, and a link can name a case.

const FILTER_KEYS = ["search", "status", "kind", "test", "cause", "cell", "note"];

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function fragmentOf(parts) {
    return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;
}

const onlyFilters = (parts) => Object.fromEntries(FILTER_KEYS.map((key) => [key, parts[key]]));

/** Unlike setting `location.hash`, this never scrolls. */
function go(parts, { replaces = false } = {}) {
    const isSame = fragmentOf(parts) === fragmentOf(address());
    history[replaces || isSame ? "replaceState" : "pushState"](null, "", fragmentOf(parts));
    dispatchEvent(new Event("addresschange"));
}

/** With a modifier key, the browser opens `parts` in its own way. */
function link(selector, parts, follow, children) {
    const onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey)
            return;
        event.preventDefault();
        event.currentTarget.focus({ preventScroll: true });
        follow();
    };
    return el(selector, { href: fragmentOf(parts), onclick }, children);
}

/** Opens a `case` or a `source`, and keeps the filters. */
function openingLink(selector, parts, ...children) {
    return link(selector, parts, () => {
        go({ ...onlyFilters(address()), ...parts });
        byId("case").focus({ preventScroll: true });
    }, children);
}

const caseLink = (id) => openingLink("a.id", { case: id }, id);

function listOnly(filters) {
    go(filters);
    moveToSection("cases");
}

const filterLink = (filters, ...children) => link("a", filters, () => listOnly(filters), children);

/** It adds a step for Back, as any link would. */
function sectionLink(id, ...children) {
    return link("a", {}, () => {
        history.pushState(null, "");
        moveToSection(id);
    }, children);
}

/** "3 failed, 5 passed", where each number lists its cases. */
function totalLinks(counts, filters = {}) {
    return joined(statusesIn(counts).map((status) =>
        filterLink({ ...filters, status }, totalText(counts, status))), ", ");
}
