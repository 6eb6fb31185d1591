// The address after # says what is shown: `group=COG1291`, `find=motA`, or else the overview.
// `at` names the place to scroll to, and `TABLE.setting` the state of a table.

const overview = document.getElementById("overview");
const views = [...document.querySelectorAll("[data-view]")];
const finder = document.querySelector("nav input");
const pageTitle = document.title;
const left = new Map(); // By address: where the reader was on leaving it.
let overviewState = new URLSearchParams();
let rendering = Promise.resolve();

const hasView = (name) => views.some((view) => view.dataset.view === name);
const viewOf = (state) => views.find((view) => state.get(view.dataset.view)) ?? overview;
const tablesIn = (view) => tables.filter((table) => view.contains(table.box));

function stateOf(hash = location.hash) {
  return new URLSearchParams(/^#[\w-]+$/.test(hash) ? { at: hash.slice(1) } : hash.slice(1));
}

async function draw() {
  const state = stateOf();
  const view = viewOf(state);
  const key = view === overview ? undefined : state.get(view.dataset.view);
  if (view === overview) overviewState = state;
  await Promise.all(tablesIn(view).map((table) => table.show(state, key)));
  if (view !== overview) await describe(view, key);
  for (const other of [overview, ...views]) other.hidden = other !== view;
  document.title = key ? `${view.querySelector("h2").textContent} · ${pageTitle}` : pageTitle;
  for (const table of tablesIn(view)) table.fit();
  return view;
}

/** One drawing at a time, so that a slow one cannot cover a later one. */
const render = () => (rendering = rendering.then(draw, draw));

/** Fill in a view's heading and facts, from the row that has its key. */
async function describe(view, key) {
  const { source, by } = view.dataset;
  const data = source ? await load(source) : new Map();
  const [row] = source ? rowsWith(data, by, key) : [];
  for (const field of view.querySelectorAll("[data-field]")) {
    field.textContent = cellText(data, field.dataset.field, row) || ("key" in field.dataset ? key : "");
  }
  const isKnown = row !== undefined || tablesIn(view).some((table) => table.rows.length);
  view.classList.toggle("unknown", !isKnown);
  if (row !== undefined && view.querySelector(".profile")) drawProfile(view, data, row);
}

/** Change the present address, without a step in the browser's history. */
function amend(entries) {
  const state = stateOf();
  for (const [name, value] of entries) value === null ? state.delete(name) : state.set(name, value);
  history.replaceState(null, "", `#${state}`);
  return render();
}

function go(state) {
  left.set(location.hash, [scrollY, document.activeElement]);
  history.pushState(null, "", `#${state}`);
  left.delete(location.hash);
}

async function arrive() {
  const view = await render();
  const state = stateOf();
  if (finder) finder.value = state.get("find") ?? "";
  const [top, focused] = left.get(location.hash) ?? [];
  const place = document.getElementById(state.get("at"));
  if (top === undefined && place) place.scrollIntoView();
  else scrollTo(0, top ?? 0);
  const heading = (place ?? view).querySelector("h1, h2, summary");
  (focused?.isConnected ? focused : heading)?.focus({ preventScroll: true });
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  let state = stateOf(link.hash);
  if (viewOf(state) === overview) {
    const place = state.get("at");
    (state = new URLSearchParams(overviewState)).set("at", place);
  }
  go(state);
  arrive();
});

if (finder) {
  finder.oninput = () => {
    const text = finder.value.trim();
    const state = text ? new URLSearchParams({ find: text }) : overviewState;
    if (stateOf().has("find")) history.replaceState(null, "", `#${state}`);
    else go(state);
    render().then(() => scrollTo(0, 0));
  };
  // Enter opens the group, or else the protein or term, that the text names, if it names only one.
  finder.onkeydown = async (event) => {
    if (event.key !== "Enter") return;
    const view = await render();
    for (const name of ["group", "protein", "term"]) {
      const keys = new Set(tablesIn(view).flatMap((table) => exactKeys(table, name)));
      if (keys.size > 1) break;
      if (keys.size && hasView(name)) return go(new URLSearchParams([[name, ...keys]])), arrive();
    }
    view.querySelector("h2").focus();
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    finder.select();
  });
}

function exactKeys({ columns, data, rows, exact }, view) {
  const column = columns.find((each) => each.view === view);
  if (!column || !exact) return [];
  const keys = Array.from(rows.subarray(0, exact), (row) => cellText(data, column.id ?? column.name, row));
  return keys.filter(Boolean);
}

// Paper cannot be unfolded or scrolled, so everything is opened and fitted to its width first.
let folded = [];
function setPrinting(printing) {
  if (printing) folded = [...document.querySelectorAll("details:not([open])")];
  for (const box of folded) box.open = printing;
  document.documentElement.classList.toggle("printing", printing);
  for (const table of tables) if (table.rows) table.layOut(printing);
}
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));

// What is scrolled to, or focused, must clear the bar, whose height follows the window's width.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--bar", `${target.offsetHeight}px`);
}).observe(document.querySelector("nav"));

history.scrollRestoration = "manual";
addEventListener("popstate", arrive);
document.documentElement.classList.add("scripted");
(location.hash ? arrive() : render()).then(() => (document.body.ariaBusy = false));
