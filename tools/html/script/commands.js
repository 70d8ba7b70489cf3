// Commands for the reader to copy into a shell.

const COMMAND_LABELS = {
    rerun: "Run this case again",
    values: "Print its values",
    trace: "Print what its assembly ran",
    shrink: "Shrink it to the smallest case that fails alike",
    accept: "Accept its results as golden",
};

function shellWord(text) {
    return /^[\w%+,./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Lists the cases that match, or in a diff makes a page of them. */
function searchCommand(pattern) {
    const option = `-k${pattern.startsWith("-") ? "=" : " "}${shellWord(pattern)}`;
    return `${data.command} ${option}${isDiff ? " --html some.html" : ""}`;
}

function caseCommand(id) {
    if (isDiff)
        return searchCommand(id);
    return `${data.command} ${id.startsWith("-") ? "-- " : ""}${shellWord(id)}`;
}

function commandBox(label, command) {
    const text = el("pre", {}, command);
    // navigator.clipboard does not exist on a page that a CI server gives over plain HTTP.
    const copy = ({ target }) => {
        getSelection().selectAllChildren(text);
        target.textContent = document.execCommand("copy") ? "Copied" : "Selected";
        target.addEventListener("blur", () => { target.textContent = "Copy"; }, { once: true });
    };
    return el("div.command", {}, el("span.quiet", {}, label), text, button("Copy", copy));
}

function rerunRemarks(run) {
    const files = el("code", {}, run.changed_files);
    const remarks = {
        files: ["The run read other versions of ", files, ". These commands use the present ones."],
        commit: ["The run read other versions of ", files, ", so this takes them from its commit."],
        nowhere: ["This side cannot be run again as it was. It read other versions of ", files,
            ", and it names no commit that has them."],
    };
    return [
        run.changed_files && quiet(remarks[run.rerun_from]),
        run.other_release && quiet(`tilecheck ${run.other_release} made the run.`),
    ];
}

function commands(side) {
    return [
        rerunRemarks(side.run),
        Object.entries(side.commands).map(([name, text]) => commandBox(COMMAND_LABELS[name], text)),
    ];
}
