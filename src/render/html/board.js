const byId = (id) => document.getElementById(id);
const [search, member, repo, clear, matches, armed] = ["search", "member", "repo", "clear", "matches", "armed"].map(byId);
const plain = (text) => text.normalize("NFKC").toLowerCase().replaceAll("`", "");
// Each field is searched by itself, so that a match cannot run across the join of two.
const FIELDS = ":scope > div > a, .number, bdi, em, .blocker, .move b, .move i, .why";
const textOf = (elements) => [...elements].map((element) => plain(element.textContent)).join("\n");
const repositories = [...repo.options].slice(1).map((option) => plain(option.value));
const withoutOwner = (repository) => repository.split("/")[1];

const groups = [...document.querySelectorAll(".group")].map((element) => ({
  element,
  count: element.querySelector(".count"),
  rows: [...element.querySelectorAll(".row")].map((row) => ({
    element: row,
    repo: row.dataset.repo ?? repo.options[1].value,
    number: row.querySelector(".number").textContent,
    names: plain(row.dataset.names).split(","),
    text: [textOf(row.querySelectorAll(FIELDS)), plain(row.dataset.names), plain(row.dataset.cut ?? "")].join("\n"),
    findings: row.querySelector("details"),
    findingsText: textOf(row.querySelectorAll("details li")),
    who: row.dataset.who.split(" ").filter(Boolean).map((index) => member.options[Number(index) + 1].value),
    minutes: Number(row.dataset.minutes),
    isArmed: "armed" in row.dataset,
  })),
}));

// The folds that a filter or printing opened, to be closed again afterwards.
const openedByFilter = new Set();
const openedForPrint = new Set();
function unfold(fold, opened) {
  if (!fold.open) opened.add(fold);
  fold.open = true;
}
function refold(opened) {
  opened.forEach((fold) => (fold.open = false));
  opened.clear();
}

// It is kept apart from its button, which a page has only on a day when something is armed.
let isArmedOnly = false;
const allNames = new Set(groups.flatMap((group) => group.rows.flatMap((row) => row.names)));

/** Whether a row has one word of the search, and whether the row's findings may have it instead. */
function termOf(word) {
  const isIn = (row, name) => [plain(row.repo), withoutOwner(plain(row.repo))].includes(name);
  const [, named, number] =
    word.match(/^(?:https?:\/\/)?[^/]+\/([^/]+\/[^/]+)\/pull\/(\d+)/) ?? word.match(/^([\w./-]+)#(\d+)$/) ?? [];
  if (repositories.some((name) => [name, withoutOwner(name)].includes(named))) {
    return { isInRow: (row) => isIn(row, named) && row.number === `#${number}` };
  }
  const whole = word.replace(/^https?:\/\/[^/]+\//, "").replace(/\/(pulls)?$/, "");
  if (repositories.includes(whole)) return { isInRow: (row) => isIn(row, whole) };
  if (word.startsWith("@")) {
    const typed = word.slice(1);
    // While a name is still being typed, its start is enough.
    const isThem = (name) => (allNames.has(typed) ? name === typed : name.startsWith(typed));
    return { word, isInRow: (row) => row.names.some(isThem) || row.text.includes(word) };
  }
  // A part of a repository's name would match all of its rows, and so would the only repository's whole name.
  return { word, isInRow: (row) => row.text.includes(word) || (repositories.length > 1 && isIn(row, word)) };
}

function filter() {
  const focused = document.activeElement;
  const terms = plain(search.value).split(/\s+/).filter(Boolean).map(termOf);
  const isFiltered = terms.length > 0 || member.value !== "" || repo.value !== "" || isArmedOnly;
  const charted = [];
  let total = 0;
  refold(openedByFilter);
  for (const group of groups) {
    let shown = 0;
    for (const row of group.rows) {
      const elsewhere = terms.filter((term) => !term.isInRow(row));
      const isShown =
        (member.value === "" || row.who.includes(member.value)) &&
        (repo.value === "" || row.repo === repo.value) &&
        (!isArmedOnly || row.isArmed) &&
        elsewhere.every((term) => term.word && row.findingsText.includes(term.word));
      if (row.element.hidden === isShown) row.element.hidden = !isShown;
      if (!isShown) continue;
      shown += 1;
      if (elsewhere.length > 0 || isArmedOnly) row.findings && unfold(row.findings, openedByFilter);
      if (group.element.classList.contains("charted")) charted.push(row);
    }
    group.element.hidden = shown === 0;
    group.count.textContent = isFiltered ? `${shown} of ${group.rows.length}` : shown;
    total += shown;
  }
  if (isFiltered) document.querySelectorAll(".group, .rest").forEach((fold) => unfold(fold, openedByFilter));
  document.body.classList.toggle("filtered", isFiltered);
  clear.disabled = !isFiltered;
  armed?.setAttribute("aria-pressed", isArmedOnly);
  const among = isArmedOnly ? " among those armed over an open finding" : "";
  matches.textContent = isFiltered ? `${total || "No"} ${total === 1 ? "match" : "matches"}${among}` : "";
  drawChart(charted);
  restoreFocus(focused);
}

/** A browser drops the focus when its element is replaced, folded away or disabled. */
function restoreFocus(element) {
  if (element === document.body) return;
  const isSameBar = (button) => button.textContent === element.textContent;
  const target = element.isConnected ? element : [...chart.querySelectorAll("button")].find(isSameBar);
  if (!target || target.disabled || target.closest("[hidden]")) return search.focus();
  const ownFold = target.matches("summary") ? target.parentElement : target;
  for (let fold = ownFold.parentElement.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target.focus();
}

// The chart is drawn again for the rows that are shown, in the same way as chart.rs draws it for all of them.
const MOST_BARS = 8;
const BAND_MINUTES = [30 * 1440, 7 * 1440, 1440, 0];
const chart = document.querySelector(".chart");
const blankBar = chart?.querySelector("tbody tr").cloneNode(true);

function drawChart(rows) {
  if (!chart) return;
  const byName = new Map();
  for (const row of rows) {
    for (const name of row.who.filter((name) => member.value === "" || name === member.value)) {
      if (!byName.has(name)) byName.set(name, { name, waits: [], longest: row });
      const bar = byName.get(name);
      bar.waits.push(row.minutes);
      if (row.minutes > bar.longest.minutes) bar.longest = row;
    }
  }
  const bars = [...byName.values()].sort((a, b) => b.waits.length - a.waits.length || b.longest.minutes - a.longest.minutes);
  const longest = bars.reduce((a, b) => (b.longest.minutes > a.longest.minutes ? b : a), bars[0]);
  const shown = bars.slice(0, MOST_BARS);
  if (longest && !shown.includes(longest)) shown[MOST_BARS - 1] = longest;
  chart.hidden = bars.length === 0;
  chart.querySelector("tbody").replaceChildren(...shown.map((bar) => drawBar(bar, bars[0].waits.length)));
  byId("more").textContent = bars.length > MOST_BARS ? `And ${bars.length - MOST_BARS} more. ` : "";
}

function drawBar({ name, waits, longest }, most) {
  const line = blankBar.cloneNode(true);
  const [who, number, drawing, wait] = line.children;
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: name, dir: "auto" });
  button.setAttribute("aria-pressed", member.value === name);
  who.replaceChildren(button);
  number.textContent = waits.length;
  wait.textContent = longest.element.querySelector(".wait").textContent;
  const svg = drawing.querySelector("svg");
  const legend = chart.querySelectorAll(".legend span");
  const counts = BAND_MINUTES.map((_, band) => waits.filter((minutes) => BAND_MINUTES.findIndex((least) => minutes >= least) === band).length);
  svg.setAttribute("viewBox", `0 0 ${most} 10`);
  svg.querySelector("title").textContent = counts.flatMap((count, band) => (count ? `${count} ${legend[band].textContent}` : [])).join(", ");
  let start = 0;
  svg.querySelectorAll("rect").forEach((rect, band) => {
    rect.setAttribute("x", start);
    rect.setAttribute("width", counts[band]);
    start += counts[band];
  });
  line.addEventListener("click", () => change(() => (member.value = member.value === name ? "" : name)));
  return line;
}

/** Makes a change to the filters, and keeps them in the address so that the view can be reloaded or sent. */
function change(make) {
  make?.();
  const values = { q: search.value, who: member.value, repo: repo.value, armed: isArmedOnly ? "1" : "" };
  const kept = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  history.replaceState(null, "", kept ? `#${kept}` : location.href.split("#")[0]);
  filter();
}

/** Tomorrow's page may not have today's name. It is kept, so that the answer is "No matches" and not everything. */
function choose(select, value) {
  const known = [...select.options].find((option) => plain(option.value) === plain(value));
  if (!known) select.add(new Option(value, value));
  select.value = known?.value ?? value;
}

function readAddress() {
  const fragment = location.hash.slice(1);
  const values = new URLSearchParams(fragment);
  search.value = values.get("q") ?? "";
  choose(member, values.get("who") ?? "");
  choose(repo, values.get("repo") ?? "");
  isArmedOnly = values.get("armed") === "1";
  filter();
  const row = byId(fragment);
  if (!row?.matches(".row")) return;
  for (let fold = row.querySelector("details") ?? row.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  row.scrollIntoView({ block: "center" });
}

function clearFilters() {
  change(() => {
    search.value = member.value = repo.value = "";
    isArmedOnly = false;
  });
}

search.addEventListener("input", () => change());
member.addEventListener("change", () => change());
repo.addEventListener("change", () => change());
clear.addEventListener("click", clearFilters);
armed?.addEventListener("click", () => change(() => (isArmedOnly = !isArmedOnly)));
window.addEventListener("hashchange", readAddress);
window.addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => unfold(fold, openedForPrint)));
window.addEventListener("afterprint", () => refold(openedForPrint));
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape") {
    clearFilters();
  }
});
byId("controls").hidden = false;
if (armed) armed.hidden = false;
readAddress();
