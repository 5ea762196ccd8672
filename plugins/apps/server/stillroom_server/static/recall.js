// A recall, with its reasons: each signal's share, what was dropped, and where the budget went.

import { badge, button, byId, day, el, fill, get, latestOnly, link, plural, post, text } from "./page.js";
import { showTimeline } from "./versions.js";

const COLOURS = ["#2a9d8f", "#e9a23b", "#5b7fdb", "#d1619b", "#8a6fd1", "#7fae3f", "#3fa9cf", "#c9714a", "#8b939b"];
const FIRST_SIGNALS = ["meaning", "words"];
const PREVIEW = 80;
const form = byId("ask").elements;
const prompt = byId("answer").firstElementChild;
const latest = latestOnly();

export const clearAnswer = () => fill(byId("answer"), prompt);

export async function whyNot(id) {
  form.explain.value = id;
  location.hash = "#recall";
  if (form.query.value) await recall();
}

export async function recall() {
  const explain = await identify(form.explain.value.trim());
  const { hits, trace, ...reply } = await latest(post("memory/trace", {
    query: form.query.value,
    budget: form.budget.valueAsNumber,
    under: form.under.value,
    tags: form.tags.value.split(",").map((tag) => tag.trim()).filter(Boolean),
    as_of: form.as_of.value || null,
    explain,
  }));
  const { decisions } = trace;
  const signals = [...new Set([...FIRST_SIGNALS, ...decisions.flatMap((each) => Object.keys(each.signals))])];
  const scale = {
    colour: (name) => COLOURS[signals.indexOf(name) % COLOURS.length],
    longest: Math.max(1e-9, ...decisions.map((each) => gains(each).reduce((sum, [, part]) => sum + part, 0))),
  };
  const row = (decision) => candidate(decision, hits.find((hit) => hit.id === decision.id), scale);
  const kept = hits.map((hit) => decisions.find((each) => each.id === hit.id)).filter(Boolean);
  const dropped = decisions.filter((each) => each.outcome === "dropped");
  const asked = decisions.find((each) => each.id === explain);
  fill(
    byId("answer"),
    asked && group("asked", "The one you asked about", [row(asked)]),
    budget(kept, reply.tokens, trace),
    group("kept", `Recalled (${kept.length})`, kept.map(row), "Nothing was recalled."),
    group("dropped", `Dropped (${dropped.length})`, dropped.map(row), "No candidate was dropped."),
    trace.steps.length > 0 && group("steps", "The path of the search", [el("ol", {}, trace.steps.map((step) => el("li", {}, step)))]),
    reply.text && group("reply", "What the agent reads", [el("pre", { dir: "auto" }, reply.text)]),
  );
}

/** Words stand for the first memory that holds them; anything else is taken as an id. */
async function identify(words) {
  if (!words) return null;
  const { matches } = await get("tree/grep", { pattern: words, literal: true, ignore_case: true, limit: 1 });
  return matches[0]?.id ?? words;
}

const preview = ({ id, preview: start }) => ([...start].length < PREVIEW ? start || id : `${start}…`);
const gains = (decision) => Object.entries(decision.signals).filter(([, part]) => part > 0);

function group(id, title, rows, otherwise) {
  return el("section.card", { id }, el("h2", {}, title), rows.length ? rows : el("p.empty", {}, otherwise));
}

function budget(kept, spent, trace) {
  const width = (tokens) => ({ width: `${(100 * tokens) / Math.max(trace.budget, 1)}%` });
  const parts = kept.map((each, n) => el(`span.${each.outcome}`, { style: width(each.tokens), title: `${each.tokens} tokens: ${each.preview}` }, `${n + 1}`));
  const timings = Object.entries(trace.timings).map(([stage, ms]) => `${stage} ${ms.toFixed(1)} ms`);
  return el("section.card", { id: "budget" },
    el("div.heading", {}, el("h2", {}, `Budget: ${spent} of ${plural(trace.budget, "token")}`), el("span.quiet", {}, timings.join(" · "))),
    el("div.meter", {}, parts));
}

function candidate(decision, hit, scale) {
  const parts = Object.entries(decision.signals).sort(([, a], [, b]) => b - a);
  const total = gains(decision).reduce((sum, [, part]) => sum + part, 0);
  const colour = (name) => ({ background: scale.colour(name) });
  const share = ([name, part]) => `${name.replaceAll("_", " ")} ${part > 0 ? `${Math.round((100 * part) / total)}%` : part.toFixed(1)}`;
  return el(`article.candidate.${decision.outcome}`, {},
    el("div", {},
      text(hit?.text ?? preview(decision)),
      el("div.facts", {},
        decision.path && link(decision.path),
        hit && [day(hit.at), el("span.quiet", {}, `${hit.tier} · ${plural(decision.tokens, "token")}`)],
        hit && hit.status !== "current" && badge(hit.status),
        el("span.reason", {}, decision.reason),
        decision.path && button("Timeline", () => showTimeline(decision.id), "link"))),
    parts.length > 0 && el("div", {},
      el("div.score", {},
        el("div.bar", {}, gains(decision).map((each) => el("span", { title: share(each), style: { ...colour(each[0]), width: `${(100 * each[1]) / scale.longest}%` } }))),
        el("b", { title: "Score" }, decision.score.toFixed(2))),
      el("div.signals", {}, parts.map((each) => el("span", {}, el("i", { style: colour(each[0]) }), share(each))))));
}
