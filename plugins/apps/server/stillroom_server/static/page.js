// What every view needs: building elements, calling the API, and showing failures.

export const state = { space: "", canWrite: false };
export const byId = (id) => document.getElementById(id);

/** Build `tag.class.class`. A string child becomes a text node, so stored text is never markup. */
export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const { style, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest);
  Object.assign(node.style, style);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const fill = (node, ...children) => node.replaceChildren(...children.flat().filter(Boolean));
export const button = (label, action, kind = "plain") => el(`button.${kind}`, { type: "button", onclick: guarded(action) }, label);
export const badge = (word) => el(`span.badge.${word}`, {}, word);
export const text = (words) => el("p.text", { dir: "auto" }, words);
export const day = (moment) => el("time.quiet", { title: moment }, moment.slice(0, 10));
export const plural = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
export const link = (path, label = path) => el("a.path", { href: `#browse?${new URLSearchParams({ path })}` }, label);
export const changed = () => dispatchEvent(new Event("memory-changed"));

/** Wrap a handler so that its failure is shown. */
export function guarded(action) {
  return async (...given) => {
    byId("error").hidden = true;
    try {
      await action(...given);
    } catch (error) {
      if (error.status === 401) return askForKey();
      Object.assign(byId("error"), { textContent: error.message, hidden: false });
    }
  };
}

/** Return a function that passes on only the latest call's answer, so that a slow one cannot overwrite it. */
export function latestOnly() {
  let turn = 0;
  return async (promise) => {
    const mine = ++turn;
    const answer = await promise;
    return mine === turn ? answer : new Promise(() => {});
  };
}

function askForKey() {
  if (sessionStorage.getItem("key")) byId("key-note").textContent = "That key was refused.";
  byId("sign-in").showModal();
}

async function call(route, query, body) {
  const key = sessionStorage.getItem("key");
  const search = new URLSearchParams({ ...query, ...(state.space && { space: state.space }) });
  const reply = await fetch(`v1/${route}?${search}`, {
    method: body ? "POST" : "GET",
    headers: key ? { authorization: `Bearer ${key}` } : {},
    body: body && JSON.stringify(body),
  });
  const answer = await reply.json();
  if (!reply.ok) throw Object.assign(new Error(answer.error), { status: reply.status });
  return answer;
}

export const get = (route, query = {}) => call(route, query);
export const post = (route, body) => call(route, {}, body);
