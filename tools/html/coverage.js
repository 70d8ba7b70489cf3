// A source file, with how often each of its lines ran.
"use strict";

function coveredLine(text, lineNumber, [count, nTaken, nWays] = []) {
  const [look, mark] = count === undefined ? ["", ""] : !count ? ["missed", "✗ never"]
    : nTaken < nWays ? ["partial", `${nTaken} of ${nWays} ways`] : ["reached", "✓"];
  return el(`tr.${look}`, {}, el("th.figure", {}, String(lineNumber)),
    el("td.figure", {}, count && number(count)), el("td", {}, mark), el("td", {}, text));
}

function coveredSource(source) {
  const heading = el("h2", {}, el("span.id", {}, source.path));
  if (!source.lines) return [heading, quiet("To stay small, this page leaves the text out. The file of --coverage has every line.")];
  const counts = new Map(source.lines.map(([lineNumber, ...rest]) => [lineNumber, rest]));
  return [heading, quiet(`The cases reached ${source.totals}. Each line has its number and how often it ran.`),
    el("div.scroll", {}, el("table.listing.covered", {},
      source.text.replace(/\r?\n$/, "").split(/\r?\n/).map((text, i) => coveredLine(text, i + 1, counts.get(i + 1)))))];
}
