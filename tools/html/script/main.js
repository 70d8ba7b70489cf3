// Keeps the page in step with its address. Opening a case leaves the overview as it is, beside or
// beneath it, so closing the case returns to the same place.

/** layout.css has the same width. */
const hasTwoPanes = matchMedia(isDiff ? "not all" : "(min-width: 1100px)");

const shown = { filters: undefined, pane: undefined, isOpen: false, opener: undefined };

const closePane = () => go(onlyFilters(address()));

function paneView({ case: id, source: path }) {
    const source = data.sources.find((it) => it.path === path);
    if (source)
        return [el("span.id", {}, path), coveredSource(source)];
    const previewed = hasTwoPanes.matches && (firstBadId ?? cases[0]?.id);
    return (id || previewed) && caseView(id || previewed);
}

function showPane(parts, isOpen) {
    const [heading, body] = paneView(parts) || [];
    const title = el("div.title", {},
        el("h2", {}, heading), isOpen && button("✕ Close", closePane));
    show("case", heading && [title, body]);
    byId("case").scrollTop = 0;
}

function moveFocus(isOpen) {
    const focused = document.activeElement;
    if (isOpen && focused !== document.body && !byId("case").contains(focused))
        shown.opener = focused;
    const isCovered = isOpen && !hasTwoPanes.matches;
    document.body.classList.toggle("covered-up", isCovered);
    byId("verdict").inert = byId("overview").inert = isCovered;
    if (isOpen && !shown.isOpen)
        byId("case").focus({ preventScroll: true });
    if (!isOpen && shown.isOpen)
        shown.opener?.focus({ preventScroll: true });
    shown.isOpen = isOpen;
}

function update() {
    const parts = address();
    const isOpen = Boolean(parts.case) || data.sources.some((it) => it.path === parts.source);
    const filters = fragmentOf(onlyFilters(parts));
    const pane = JSON.stringify([parts.case, parts.source, hasTwoPanes.matches]);
    if (filters !== shown.filters)
        showList(onlyFilters(parts));
    if (pane !== shown.pane)
        showPane(parts, isOpen);
    Object.assign(shown, { filters, pane });
    moveFocus(isOpen);
}

document.body.className = isDiff ? "diff" : "run";
showVerdict();
showCauses();
showNotes();
showSources();
showCasts();
showTests();
showManifest();
startFilters();
update();
addEventListener("addresschange", update);
addEventListener("popstate", update);
hasTwoPanes.addEventListener("change", update);
addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape" && shown.isOpen && target.id !== "search")
        closePane();
});
