// The rows of an uploaded file, as tables. Everything from the file goes in as text.

import { formatCount, h } from "../base/dom.js";

/** @typedef {(key: string, value: unknown) => void} Choose */

const BRIEF_ROWS = 3;

/**
 * @param {string} label
 * @param {HTMLElement[]} headings
 * @param {HTMLElement[]} body
 */
function table(label, headings, body) {
  return h(
    "div",
    { class: "dl-rows", tabindex: 0, role: "group", "aria-label": label },
    h("table", {}, h("thead", {}, h("tr", {}, ...headings)), h("tbody", {}, ...body)),
  );
}

/**
 * @param {PreviewRow} row
 * @param {(HTMLElement | false)[]} cells
 */
function tableRow({ role, line }, ...cells) {
  return h("tr", { "data-role": role, "data-line": line }, ...cells);
}

/** @param {PreviewRow} row */
function lineCell({ line }) {
  return h("th", { scope: "row", class: "dl-line" }, formatCount(line));
}

/**
 * The chosen columns of the first rows, and of those left out.
 * @param {Preview} preview
 */
export function briefTable({ rows, columns, axes }) {
  const body = rows.filter(({ role, reason }) => reason || !["above", "headings"].includes(role));
  const shown = (body.length ? body : rows).filter((row, i) => i < BRIEF_ROWS || row.reason);
  const names = axes.length ? axes.map((column) => columns[column]) : [""];
  const headings = [
    h("th", { class: "dl-line" }, "line"),
    ...names.map((name) => h("th", { title: name }, name)),
  ];
  const drawn = shown.map((row) => {
    const { cells, text, reason } = row;
    if (cells && !reason)
      return tableRow(row, lineCell(row), ...axes.map((column) => h("td", {}, cells[column])));
    const why = reason && h("span", { class: "dl-reason" }, `${reason}: `);
    const prose = { colspan: names.length, class: "dl-prose", title: text };
    return tableRow(row, lineCell(row), h("td", prose, why, text));
  });
  return table("The first rows, and those left out", headings, drawn);
}

/**
 * @param {PreviewRow} row
 * @param {Choose} choose
 */
function useBox({ role, line, canBeUsed }, choose) {
  const box = h("input", {
    type: "checkbox",
    "aria-label": `Use line ${line}`,
    checked: role === "used",
    disabled: !canBeUsed,
    onchange: () => choose(`line ${line}`, box.checked),
  });
  return (role === "used" || role === "left out") && box;
}

/**
 * A press on the row that has the headings says that there are none.
 * @param {PreviewRow} row
 * @param {Choose} choose
 */
function headingsBox({ role, line }, choose) {
  const box = h("input", {
    type: "checkbox",
    "aria-label": `Line ${line} has the headings`,
    checked: role === "headings",
    onchange: () => choose("heading_row", box.checked ? line : 0),
  });
  return box;
}

/** @param {PreviewRow} row */
function fate({ role, reason, point }) {
  if (reason) return `Left out: ${reason}`;
  if (role === "used") return `(${point?.join(", ")})`;
  return role === "headings" ? "Headings" : role === "above" ? "Before the data" : "";
}

/**
 * @param {Preview} preview
 * @param {Choose} choose
 */
export function fullTable({ rows, columns, axes, moreColumns }, choose) {
  const axisOf = (/** @type {number} */ column) => "xy"[axes.indexOf(column)];
  const headings = [
    h("th", { class: "dl-line" }, "line"),
    h("th", { class: "dl-tick" }, "headings"),
    h("th", { class: "dl-tick" }, "use"),
    h("th", { class: "dl-fate" }, "read as"),
    ...(columns.length ? columns : [""]).map((name, i) =>
      h("th", { "data-axis": axisOf(i) }, axisOf(i) && h("i", {}, `${axisOf(i)}: `), name),
    ),
    ...(moreColumns ? [h("th", { class: "dl-muted" }, `${formatCount(moreColumns)} more`)] : []),
  ];
  const drawn = rows.flatMap((row, place) => {
    const hidden = place ? row.place - rows[place - 1].place - 1 : 0;
    const words = `${formatCount(hidden)} more ${hidden === 1 ? "row" : "rows"}`;
    const gap = h("tr", { class: "dl-gap" }, h("td", { colspan: headings.length }, words));
    const cells = row.role === "headings" ? columns : row.cells;
    const content = cells
      ? cells.map((cell, i) => h("td", { "data-axis": axisOf(i) }, cell))
      : [h("td", { colspan: Math.max(columns.length, 1), class: "dl-prose" }, row.text)];
    return [
      ...(hidden ? [gap] : []),
      tableRow(
        row,
        lineCell(row),
        h("td", { class: "dl-tick" }, headingsBox(row, choose)),
        h("td", { class: "dl-tick" }, useBox(row, choose)),
        h("td", { class: row.reason ? "dl-fate dl-reason" : "dl-fate" }, fate(row)),
        ...content,
        moreColumns > 0 && h("td"),
      ),
    ];
  });
  return table("The file's rows", headings, drawn);
}
