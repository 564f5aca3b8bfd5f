// @ts-check
// The page is whole without this. It sorts the table, keeps the keyboard's place, and opens what is folded for printing.
"use strict";

const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const MARKS = ["error", "fail", "not-reached", "pass"];

/**
 * What a row is sorted by in a column of numbers or marks. A learner who was not tested comes lowest.
 * @param {HTMLTableRowElement} row
 * @param {number} column
 * @returns {number}
 */
function rank(row, column) {
  const cell = row.cells[column];
  if (!cell || row.querySelector(".reason")) return -Infinity;
  if (cell.className !== "score") return MARKS.indexOf(cell.className);
  const number = parseFloat(cell.textContent ?? "");
  return Number.isNaN(number) ? -Infinity : number;
}

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const body = document.querySelector("#class tbody");
  if (!(body instanceof HTMLTableSectionElement)) return;
  const column = heading.cellIndex;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const isText = column === 0 || heading.className === "notes";
  const keyed = Array.from(body.rows, (row) => {
    const text = (column === 0 ? row.cells[0] : row.querySelector(".notes"))?.textContent ?? "";
    return { row, text, rank: isText ? 0 : rank(row, column) };
  });
  keyed.sort((one, other) => sign * (isText ? byName(one.text, other.text) : one.rank - other.rank || 0));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

for (const heading of document.querySelectorAll("#class thead th")) {
  if (!(heading instanceof HTMLTableCellElement) || !heading.lastChild) continue;
  const button = document.createElement("button");
  button.setAttribute("aria-label", heading.title || (heading.textContent ?? ""));
  button.append(heading.lastChild);
  heading.append(button);
  heading.addEventListener("click", () => sortBy(heading));
}

/** @type {HTMLElement | null} The link that last led to a learner. */
let left = null;
let cameByLink = false;
addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLAnchorElement)) return;
  cameByLink = true;
  if (target.hash.startsWith("#learner-")) left = target;
});
addEventListener("hashchange", () => {
  // The browser's own Back button may lead to any earlier place, or to none.
  if (!location.hash.startsWith("#learner-") && !left?.contains(document.activeElement) && !cameByLink) left?.focus();
  cameByLink = false;
});
addEventListener("keydown", ({ key, target }) => {
  const back = target instanceof Element ? target.closest(".learner")?.querySelector(".back") : null;
  if (key === "Escape" && back instanceof HTMLElement && document.querySelector("#class")) back.click();
});

/** @type {HTMLDetailsElement[]} */
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = Array.from(document.querySelectorAll("details")).filter((details) => !details.open);
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
});
