"use strict";
const search = document.getElementById("search");
const member = document.getElementById("member");
const matches = document.getElementById("matches");
const plain = (text) => text.normalize("NFKC").toLowerCase();

const groups = [...document.querySelectorAll(".group")].map((element) => ({
  element,
  count: element.querySelector(".count"),
  rows: [...element.querySelectorAll(".row")].map((row) => ({
    element: row,
    text: plain(row.textContent),
    who: row.dataset.who.split(" "),
  })),
}));
const folds = [...document.querySelectorAll(".group, .rest")];
// How the folds stood before a filter opened them all.
let wereOpen = null;

function filter() {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || member.value !== "";
  let total = 0;
  for (const group of groups) {
    let shown = 0;
    for (const row of group.rows) {
      const isTheirs = member.value === "" || row.who.includes(member.value);
      const isShown = isTheirs && words.every((word) => row.text.includes(word));
      if (row.element.hidden === isShown) row.element.hidden = !isShown;
      if (isShown) shown += 1;
    }
    group.element.hidden = shown === 0;
    group.count.textContent = isFiltered ? `${shown} of ${group.rows.length}` : shown;
    total += shown;
  }
  if (isFiltered) {
    wereOpen ??= folds.map((fold) => fold.open);
    folds.forEach((fold) => (fold.open = true));
  } else if (wereOpen) {
    folds.forEach((fold, index) => (fold.open = wereOpen[index]));
    wereOpen = null;
  }
  document.body.classList.toggle("filtered", isFiltered);
  matches.textContent = isFiltered ? `${total || "No"} ${total === 1 ? "match" : "matches"}` : "";
}

search.addEventListener("input", filter);
member.addEventListener("change", filter);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape") {
    search.value = "";
    member.value = "";
    filter();
  }
});
document.getElementById("controls").hidden = false;
