// The page's data: its statuses, and its list of cases, which case_list.c has packed.

const data = JSON.parse(byId("data").textContent);
const isDiff = data.runs.length === 2;

/** In the order in which cases are listed. */
const LOOKS = {
    "fail": { symbol: "✗", tone: "bad", word: "failed" },
    "changed": { symbol: "≠", tone: "bad", word: "changed" },
    "added": { symbol: "+", tone: "bad", word: "added" },
    "removed": { symbol: "−", tone: "bad", word: "removed" },
    "pass": { symbol: "✓", tone: "good", word: "passed" },
    "skip": { symbol: "–", tone: "", word: "skipped" },
    "not-run": { symbol: "–", tone: "", word: "not run" },
    "same": { symbol: "=", tone: "good", word: "same" },
};
const STATUSES = Object.keys(LOOKS).filter((status) => data.statuses.includes(status));
const PHRASE_LEFT_OUT = "The page has no room for this note.";

/** `counts` are in the order of `data.statuses`. */
const countOf = (counts, status) => counts[data.statuses.indexOf(status)] ?? 0;
const statusesIn = (counts) => STATUSES.filter((status) => countOf(counts, status));
const totalText = (counts, status) => `${number(countOf(counts, status))} ${LOOKS[status].word}`;
const phraseOf = (phraseNumber) => data.phrases[phraseNumber] ?? PHRASE_LEFT_OUT;

function statusTag(status) {
    return el(`span.tag.${LOOKS[status].tone}`, {}, `${LOOKS[status].symbol} ${status}`);
}

function unpackRows(rows) {
    let id = "";
    let order = 0;
    return rows.map(([step, nHead, nTail, middle, statusNumber, cell, group, kinds, ...notes]) => {
        id = [id.slice(0, nHead), middle, id.slice(id.length - nTail)].join("");
        order += step;
        const status = data.statuses[statusNumber];
        return { id, order, status, cell, group, kinds: data.phrases[kinds] ?? "", notes };
    });
}

/** A run may be so large that its list ends before some cause's cases begin. */
function unlistedExamples(listed) {
    const examples = new Map(data.groups.flatMap(({ ids, status, number: group }) =>
        ids.map((id) => [id, { id, order: Infinity, status, group, kinds: "", notes: [] }])));
    for (const { id } of listed)
        examples.delete(id);
    return [...examples.values()];
}

function listCases() {
    const listed = data.cases.flatMap(unpackRows);
    const all = listed.concat(listed.length < sum(data.counts) ? unlistedExamples(listed) : []);
    return STATUSES.flatMap((status) =>
        all.filter((it) => it.status === status).sort((a, b) => a.order - b.order));
}

const cases = listCases();
const details = new Map(data.details.map((detail) => [detail.id, detail]));

/** As `data.counts`, of the cases that the list lacks. */
const unlistedCounts = data.statuses.map((status, i) =>
    data.counts[i] - cases.filter((it) => it.status === status).length);

function castName(cell) {
    const nTypes = data.types.length;
    return `${data.types[Math.floor(cell / nTypes)]} → ${data.types[cell % nTypes]}`;
}
