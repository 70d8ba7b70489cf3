// The causes of a run's failures, or the groups of a diff, each with its smallest case.

const CAUSES_AT_FIRST = 5;

/** What the smallest case says first, or its exchange fault, and the source that it names. */
function leadOf(detail) {
    const change = detail?.changes?.[0];
    const faults = (detail?.run ?? detail?.b)?.findings.filter((it) => !it.is_note) ?? [];
    const located = faults.find((it) => it.source);
    const timed = faults.find((it) => "exchange_cycle" in it);
    const message = change ? change[2] : (timed ?? faults[0])?.message;
    return [message && el("p", {}, message), located && excerpt(located)];
}

function causeItem(group) {
    const filters = { cause: String(group.number) };
    const hasMore = group.count > group.ids.length;
    return el("li", {},
        el("h3", {}, group.title, " ", filterLink(filters, counted(group.count, "case"))),
        group.shared && quiet(group.shared.trim()),
        leadOf(details.get(group.ids[0])),
        el("ul.examples", {},
            group.ids.map((id) => el("li", {}, caseLink(id))),
            hasMore && el("li", {}, filterLink(filters, `List all ${number(group.count)}`))));
}

function showCauses() {
    if (!data.groups.length)
        return;
    const noun = isDiff ? "group" : "cause";
    const nLeftOut = data.n_groups - data.groups.length;
    show("causes",
        el("h2", {}, isDiff ? "Cases that changed alike" : "Causes"),
        foldedList(data.groups, CAUSES_AT_FIRST, noun, causeItem),
        nLeftOut && quiet(`The page has no room for ${counted(nLeftOut, `smaller ${noun}`)}.`));
}
