// The top of the page: the verdict and its totals, and when and on what commit each run was made.

const nBad = sum(STATUSES.map((it) => (LOOKS[it].tone === "bad" ? countOf(data.counts, it) : 0)));
const firstBadId = nBad ? data.groups[0]?.ids[0] ?? cases[0]?.id : undefined;

function verdictOf() {
    if (data.runs.some((run) => run.unfinished))
        return { words: "⚠ Unfinished", tone: "bad" };
    if (sum(data.counts) === countOf(data.counts, "skip"))
        return { words: "– Nothing ran", tone: "bad" };
    if (nBad)
        return { words: isDiff ? "≠ The runs differ" : "✗ Failed", tone: "bad" };
    return { words: isDiff ? "= No difference" : "✓ Passed", tone: "good" };
}

function runLine(run, i) {
    return el("p", {},
        isDiff && el("span.tag", {}, "AB"[i]), el("code", {}, run.folder), ` ${run.start}`,
        run.unfinished && ` ${run.unfinished}.`,
        run.is_external && " Its results are external, so no access was checked.");
}

function summaryLine() {
    const causes = isDiff
        ? ["The changes fall into ", sectionLink("causes", counted(data.n_groups, "group")), "."]
        : [countOf(data.counts, "fail") === 1 ? "The failure has " : "The failures have ",
            sectionLink("causes", counted(data.n_groups, "cause")), "."];
    const notes = [
        filterLink({ note: "any" }, counted(data.n_noted, "case")),
        data.n_noted === 1 ? " has" : " have", " notes or allowed findings.",
    ];
    return el("p.summary", {}, joined([data.n_groups && causes, data.n_noted && notes], " "));
}

function showVerdict() {
    const { words, tone } = verdictOf();
    const shortcut = isDiff ? "Open the first change" : "Open the first failure";
    document.title = `${words}: ${data.runs.map((run) => run.folder).join(" and ")}`;
    byId("verdict").className = tone;
    show("verdict",
        firstBadId && openingLink("a.shortcut", { case: firstBadId }, shortcut),
        el("h1", {}, `${words}: `, sum(data.counts) ? totalLinks(data.counts) : "no cases"),
        summaryLine(),
        data.runs.map(runLine),
        quiet(data.remarks.join(" ")));
}
