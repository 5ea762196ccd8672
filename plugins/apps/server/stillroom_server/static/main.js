// Switches between the views, and keeps the header and the tree up to date.

import { showEntry, showTree } from "./browse.js";
import { byId, el, fill, get, guarded, plural, state } from "./page.js";
import { clearAnswer, recall } from "./recall.js";
import { showConflicts } from "./versions.js";

const VIEWS = { recall: () => {}, browse: showEntry, conflicts: showConflicts };

async function navigate() {
  const [asked, search] = location.hash.slice(1).split("?");
  const current = Object.hasOwn(VIEWS, asked) ? asked : "recall";
  for (const name of Object.keys(VIEWS)) {
    byId(`${name}-view`).hidden = name !== current;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === current ? "page" : null;
  }
  byId("timeline").close();
  await VIEWS[current](new URLSearchParams(search));
}

async function refresh() {
  const [stats] = await Promise.all([get("memory/stats"), showTree(), navigate()]);
  byId("totals").textContent = `${plural(stats.active_count, "live memory", "live memories")}, ${stats.expired_count} past`;
  byId("conflict-count").textContent = stats.conflicts || "";
}

async function start() {
  const { space, spaces, access } = await get("spaces");
  Object.assign(state, { space, canWrite: access === "write" });
  fill(byId("space"), spaces.map((name) => el("option", { value: name, selected: name === space }, name)));
  await refresh();
}

byId("space").onchange = guarded(async (event) => {
  state.space = event.target.value;
  clearAnswer();
  history.replaceState(null, "", location.hash.split("?")[0] || "#recall");
  await refresh();
});
byId("sign-in").onsubmit = guarded(async (event) => {
  event.preventDefault();
  sessionStorage.setItem("key", event.target.elements.key.value.trim());
  event.target.reset();
  byId("sign-in").close();
  await start();
});
byId("ask").onsubmit = guarded(async (event) => {
  event.preventDefault();
  await recall();
});
addEventListener("hashchange", guarded(navigate));
addEventListener("memory-changed", guarded(async () => {
  clearAnswer();
  await refresh();
}));
guarded(start)();
