// A fact's timeline, and the conflicts that wait for a ruling.

import { badge, button, byId, changed, day, el, fill, get, latestOnly, link, post, state, text } from "./page.js";

const latest = latestOnly();

export async function showTimeline(id) {
  const { versions } = await get("memory/history", { id });
  const dialog = byId("timeline");
  fill(dialog,
    el("div.heading", {}, el("h2", {}, "Timeline, latest first"), button("Close", () => dialog.close())),
    el("ol.timeline", {}, versions.reverse().map(version)));
  dialog.showModal();
}

function version(memory) {
  const isPast = memory.status === "superseded" || memory.status === "expired";
  return el(`li.${isPast ? "past" : "live"}`, {},
    el("div.facts", {}, day(memory.at), badge(memory.status), link(memory.path), el("span.path.quiet", {}, memory.id),
      isPast && state.canWrite && button("Restore", ruling("restore", { ids: [memory.id] }), "link")),
    text(memory.text),
    memory.wordings.map((each) => el("p.text.quiet", { dir: "auto" }, `Said again on ${each.at.slice(0, 10)}: ${each.text}`)));
}

function ruling(route, body) {
  return async () => {
    await post(`memory/${route}`, body);
    changed();
  };
}

export async function showConflicts() {
  const { conflicts } = await latest(get("memory/conflicts"));
  fill(byId("conflicts-view"), conflicts.length ? conflicts.reverse().map(conflict) : el("p.empty", {}, "No conflict is open."));
}

function conflict({ older, newer, reason }) {
  const side = (title, memory, other) => el("div.side", {},
    el("div.facts", {}, el("b", {}, title), day(memory.at), link(memory.path), button("Timeline", () => showTimeline(memory.id), "link")),
    text(memory.text),
    state.canWrite && button(`The ${title.toLowerCase()} is right`, ruling("supersede", { old_id: other.id, new_id: memory.id })));
  return el("article.card.conflict", {},
    el("div.heading", {},
      el("h2", {}, reason),
      state.canWrite ? button("Both are true", ruling("keep_both", { a: older.id, b: newer.id })) : el("span.quiet", {}, "This key can only read.")),
    el("div.sides", {}, side("Older", older, newer), side("Newer", newer, older)));
}
