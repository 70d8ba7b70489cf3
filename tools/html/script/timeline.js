// What each tile did in each step, over a numbered axis. Places along it are percentages, so a
// chart fits any width without shrinking its text.

const TRACK_HEIGHT = 22;
const TICKS_MAX = 5;
const CLOSE_UP_CYCLES = 24;

function unpackSlice([track, start, length, name, detail, sender, sentAt]) {
    return { track, start, length, name, detail, sender, sentAt };
}

/** Round numbers from `first` to `last`. */
function axisTicks(first, last) {
    const length = last - first;
    const power = 10 ** Math.floor(Math.log10(Math.max(length / TICKS_MAX, 1)));
    const step = [1, 2, 5, 10].map((n) => n * power).find((n) => length / n <= TICKS_MAX);
    const ticks = [];
    for (let tick = Math.ceil(first / step) * step || 0; tick <= last; tick += step)
        ticks.push(tick);
    return ticks;
}

function makeScale(tracks, first, last) {
    const clamp = (time) => Math.min(Math.max(time, first), last);
    const percent = (time) => (100 * (time - first)) / (last - first);
    return {
        x: (time) => `${percent(time)}%`,
        y: (track) => (tracks.indexOf(track) + 0.5) * TRACK_HEIGHT,
        box: (start, end) => ({
            x: `${percent(clamp(start))}%`,
            width: `${Math.max(percent(clamp(end)) - percent(clamp(start)), 0.4)}%`,
        }),
    };
}

function sliceShape({ track, start, length, name, detail }, scale) {
    const title = svg("title", {}, `${name}: ${detail}`);
    if (!length) {
        return svg("svg", { class: "setting", x: scale.x(start), y: scale.y(track) },
            svg("polygon", { points: "0,-5 4,0 0,5 -4,0" }, title));
    }
    const context = track.endsWith("supervisor") ? "s" : /worker (\d)/.exec(track)?.[1];
    const box = { ...scale.box(start, start + length), y: scale.y(track) - 8, height: 16 };
    const words = /\d+ words?/.exec(detail)?.[0];
    const label = context ? detail : [name !== "send" && name, words].filter((it) => it).join(", ");
    // The nested svg clips its text.
    return svg("g", {}, title,
        svg("rect", { ...box, rx: 2, class: `by-${context ?? "x"}` }),
        svg("svg", box, svg("text", { x: 6, y: 12 }, label)));
}

function flowShape({ track, start, sender, sentAt }, scale) {
    const [x2, y2] = [scale.x(start), scale.y(track)];
    const y1 = scale.y(sender) + 8 * Math.sign(y2 - scale.y(sender));
    return [
        svg("line", { class: "flow", x1: scale.x(sentAt), y1, x2, y2 }),
        svg("circle", { cx: x2, cy: y2, r: 2.5 }),
    ];
}

function chart(slices, faults, first, last, label) {
    const tracks = [...new Set(slices.map((slice) => slice.track))];
    const scale = makeScale(tracks, first, last);
    const ticks = axisTicks(first, last);
    const height = tracks.length * TRACK_HEIGHT;
    const inView = slices.filter((it) => it.start <= last && it.start + it.length >= first);
    const cycles = faults.map((it) => it.exchange_cycle).filter((it) => it >= first && it <= last);
    const upright = (time, look) =>
        svg("line", { class: look, x1: scale.x(time), x2: scale.x(time), y1: 0, y2: height });
    const numbered = (time, selector) =>
        el(selector, { style: `left: ${scale.x(time)}` }, number(time));
    return el("div.chart", {},
        cycles.length && el("div.axis", {}, numbered(cycles[0], "span.fault-cycle")),
        el("div.tracks", {}, tracks.map((track) => el("div", {}, track))),
        svg("svg", { "height": height, "role": "img", "aria-label": label },
            ticks.map((time) => upright(time, "tick")),
            inView.map((slice) => sliceShape(slice, scale)),
            inView.map((slice) => tracks.includes(slice.sender) && flowShape(slice, scale)),
            cycles.map((time) => upright(time, "fault"))),
        el("div.axis.ticks", {}, ticks.map((time) => numbered(time, "span"))));
}

function faultCaption(fault) {
    const cycle = `cycle ${number(fault.exchange_cycle)}`;
    return el("p.fault-caption", {},
        faultMark(fault, `${cycle} on the timeline`),
        el("b", {}, `${cycle}, tile ${fault.tile}: `), fault.message);
}

/** A few cycles matter in a fault, and a whole step hides them. */
function closeUp(slices, faults) {
    const cycle = faults[0].exchange_cycle;
    const label = `Close up, around cycle ${number(cycle)}`;
    const reach = CLOSE_UP_CYCLES / 2;
    const events = slices.filter((it) => Math.abs(it.start - cycle) <= reach)
        .sort((a, b) => a.start - b.start);
    return [
        quiet(label),
        chart(slices, faults, cycle - reach, cycle + reach, label),
        el("ul.events.quiet", {},
            events.map((it) => el("li", {}, `cycle ${number(it.start)}: ${it.detail}`))),
    ];
}

/** It is drawn to the scale of the longer of itself and its twin on the other side of a diff. */
function stepView(step, twin, allFaults) {
    const slices = step.slices.map(unpackSlice);
    const faults = allFaults.filter((it) => it.step === step.number && "exchange_cycle" in it);
    const cycles = faults.map((it) => it.exchange_cycle);
    const first = Math.min(step.first, ...cycles);
    const last = Math.max(step.first + Math.max(step.length, twin?.length ?? 0, 1), ...cycles);
    const name = `step ${step.number}: ${step.name}`;
    return slices.length && [
        el("h4", {}, name, " ", el("small", {},
            step.kind, step.n_more && `; ${counted(step.n_more, "more bar")} not drawn`)),
        chart(slices, faults, first, last, `Timeline of ${name}`),
        faults.map(faultCaption),
        faults.length && last - first > 2 * CLOSE_UP_CYCLES && closeUp(slices, faults),
    ];
}

function timeline({ timeline: { steps, n_steps: nSteps }, cycles, unit, faults }, other) {
    const slices = steps.flatMap((step) => step.slices.map(unpackSlice));
    const twinOf = (step) =>
        other?.timeline?.steps.find((it) => it.number === step.number && it.name === step.name);
    const duration = unit
        ? `The case took ${number(cycles)} ${unit}.`
        : "A kernel that has no cycles is drawn with one for each load and store.";
    return slices.length && [
        quiet(duration, " Each axis counts cycles from the start of its step."),
        faults.some((it) => "exchange_cycle" in it) &&
            quiet("A fault that repeats is marked only where it first happened."),
        steps.map((step) => stepView(step, twinOf(step), faults)),
        slices.some((it) => it.sender) && quiet("A line joins a send to its receive."),
        slices.some((it) => !it.length) && quiet("◆ is a change of a mux or of a pointer. ",
            "A mux instruction runs ahead of the data that it selects, so the cycle on which a ",
            "word meets the mux can come before the one on which it is sent."),
        nSteps > steps.length && quiet(`${steps.length} of ${counted(nSteps, "step")} are drawn.`),
    ];
}
