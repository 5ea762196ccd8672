// The tree: its directories in the margin, and one entry at the chosen tier.

import { badge, button, byId, day, el, fill, get, guarded, latestOnly, link, plural, text } from "./page.js";
import { whyNot } from "./recall.js";
import { showTimeline } from "./versions.js";

const TIERS = { L0: "abstract", L1: "overview", L2: "whole" };
const PAGE = 50;
const MOST_TOKENS = 50000;
const latestTree = latestOnly();
const latestEntry = latestOnly();
const nameOf = (node) => node.path.split("/").at(-1) || "/";
const isNamed = (node) => node.kind === "directory" || node.kind === "document";

export async function showTree() {
  const root = await latestTree(get("tree", { depth: 2, limit: PAGE }));
  fill(byId("tree"), branch(root));
}

function branch(node) {
  const label = el("span.leaf", {}, link(node.path, nameOf(node)), node.kind === "directory" && el("span.quiet", {}, `${node.entries}`));
  if (node.kind !== "directory") return el("li.end", {}, label);
  const below = el("ul");
  const show = ({ children, more }) => fill(below, children.filter(isNamed).map(branch),
    more > 0 && isNamed(children.at(-1)) && el("li.end", {}, link(node.path, "more…")));
  const details = el("details", { open: node.children.length > 0 }, el("summary", {}, label), below);
  if (details.open) {
    show(node);
  } else {
    details.addEventListener("toggle", guarded(async () => show(await get("tree", { path: node.path, depth: 1, limit: PAGE }))), { once: true });
  }
  return el("li", {}, details);
}

export async function showEntry(search) {
  const path = search.get("path") ?? "/";
  const tier = search.get("tier") ?? "L1";
  const [reading, node] = await latestEntry(Promise.all([
    get("tree/read", { path, tier, budget: MOST_TOKENS }),
    get("tree", { path, depth: 1, limit: PAGE }),
  ]));
  const tiers = Object.entries(TIERS).map(([name, meaning]) =>
    el("a", { href: `#browse?${new URLSearchParams({ path, tier: name })}`, ariaCurrent: name === tier ? "true" : null }, `${name} ${meaning}`));
  fill(
    byId("browse-view"),
    el("section.card", { id: "reading" },
      el("div.heading", {}, el("h2.crumbs", {}, crumbs(node.path)), el("div.tiers", {}, tiers)),
      reading.text ? el("pre", { dir: "auto" }, reading.text) : el("p.empty", {}, "Nothing is stored here yet."),
      node.id && el("div.facts", {}, actions(node))),
    node.children.length > 0 && listing(node),
  );
}

function crumbs(path) {
  const names = path.split("/").filter(Boolean);
  return [link("/", "root"), ...names.flatMap((name, n) => [" / ", link(`/${names.slice(0, n + 1).join("/")}`, name)])];
}

function listing(directory) {
  const total = directory.children.length + directory.more;
  const rows = el("div", {}, directory.children.map(entry));
  const more = button("Show more", async () => {
    const { entries } = await get("tree/ls", { path: directory.path, offset: rows.children.length, limit: PAGE });
    rows.append(...entries.map(entry));
    more.hidden = entries.length < PAGE || rows.children.length >= total;
  });
  more.hidden = !directory.more;
  return el("section.card", { id: "listing" }, el("h2", {}, plural(total, "entry", "entries")), rows, more);
}

function entry(node) {
  return el("article.entry", {},
    text(node.abstract),
    el("div.facts", {}, badge(node.kind), link(node.path, nameOf(node)), node.at && day(node.at), node.id && actions(node)));
}

const actions = (node) => [button("Timeline", () => showTimeline(node.id), "link"), button("Why not this?", () => whyNot(node.id), "link")];
