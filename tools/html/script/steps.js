// The steps of a program, each with a bar that shows which tiles it used.

const TILE_RUNS_NAMED = 6;

function tilesText({ tiles, n_tiles: nTiles, has_more_tiles: hasMore }) {
    const named = tiles.slice(0, TILE_RUNS_NAMED)
        .map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`));
    const rest = tiles.length > named.length ? " and others" : "";
    return `${hasMore ? "at least " : ""}${counted(nTiles, "tile")}: ${named.join(", ")}${rest}`;
}

/** All bars have one scale, from tile 0 to the program's highest. */
function tileBar(step, faults, nTiles) {
    const place = (first, last) => ({
        style: `left: ${(100 * first) / nTiles}%; width: ${(100 * (last - first + 1)) / nTiles}%`,
    });
    return el("div.tiles", { "role": "img", "aria-label": tilesText(step) },
        step.tiles.map(([first, last]) => el("span", place(first, last))),
        faults.map(({ tile }) => tile >= 0 && el("span.bad", place(tile, tile))));
}

function stepItem(step, previous, faults, nTiles) {
    const nSkipped = step.number - (previous ? previous.number + 1 : 0);
    const about = [
        step.kind,
        step.kernels.length && `runs ${step.kernels.join(", ")}`,
        step.changed.length && `changes ${step.changed.join(", ")}`,
        "cycles" in step && counted(step.cycles, "cycle"),
    ];
    const faultLine = (fault) => el("div", {},
        faultMark(fault, "the step"), fault.kind, fault.tile >= 0 && ` on tile ${fault.tile}`);
    return [
        nSkipped && el("li.quiet", {}, `⋮ ${counted(nSkipped, "step")} not shown`),
        el(`li.${faults.length ? "faulty" : ""}`, {},
            el("b", {}, `step ${step.number}: ${step.name} `),
            el("span.quiet", {}, joined(about, " · ")),
            step.n_tiles && [tileBar(step, faults, nTiles), el("div.quiet", {}, tilesText(step))],
            faults.map(faultLine)),
    ];
}

function programSteps({ program, faults }) {
    const { steps } = program;
    const nTiles = 1 + Math.max(0, ...steps.map((step) => step.tiles.at(-1)?.[1] ?? 0));
    const nAfter = program.n_steps - 1 - steps.at(-1).number;
    const faultsOf = (step) => faults.filter((fault) => fault.step === step.number);
    return [
        quiet(`A bar runs from tile 0 to tile ${nTiles - 1}, and is filled where the step works.`),
        el("ul.steps.ruled", {},
            steps.map((step, i) => stepItem(step, steps[i - 1], faultsOf(step), nTiles)),
            nAfter && el("li.quiet", {}, `⋮ ${counted(nAfter, "more step")} not shown`)),
        program.was_stopped && quiet("The program was stopped, so no later step ran."),
    ];
}
