// Makes the page like a fresh copy of it, and touches only what differs. Focus, a half-composed
// syllable and the scroll position all survive, since their elements do.
import { all, idOf, isEdited, reveal } from "./dom.js";

// `held` elements stay as they are. `sent` is the form whose answer this is, and takes the server's values.
export function morph(old, fresh, { held, sent, typedSince = new Set() }) {
  const holds = (node) => held.some((each) => node.contains(each));

  function element(old, next) {
    if (held.includes(old)) return follow(old, next);
    const isField = old.matches("input, textarea, select");
    const isNewer = isField && [...typedSince].some((field) => field === old || (old.type === "radio" && field.name === old.name));
    const takesValue = isField && !isNewer && ((sent && old.form === sent) || !isEdited(old));
    const { value, checked } = next;
    attributes(old, next);
    children(old, next);
    if (!takesValue || old.type === "file") return;
    if (old.value !== value) old.value = value;
    if (old.checked !== checked) old.checked = checked;
  }

  function follow(form, next) {
    attributes(form, next);
    for (const part of all("[data-follows]", form)) {
      const twin = all("[data-follows]", next).find((each) => each.id === part.id);
      if (twin) element(part, twin);
    }
  }

  function attributes(old, next) {
    // What is folded is the reader's choice, except around the form that was just sent.
    const isReaders = (name) => name === "open" && !(sent && old.contains(sent));
    // A fold opens when the server has a new reason for that.
    if (next.dataset.opens && next.dataset.opens !== old.dataset.opens) old.open = true;
    for (const name of old.getAttributeNames()) {
      if (!next.hasAttribute(name) && !isReaders(name)) old.removeAttribute(name);
    }
    for (const name of next.getAttributeNames()) {
      const value = next.getAttribute(name);
      if (old.getAttribute(name) !== value && (sent || !isReaders(name))) old.setAttribute(name, value);
    }
  }

  function pair(olds, nexts) {
    const pairs = new Map();
    const free = new Set(olds.filter((node) => idOf(node) || !held.includes(node)));
    const take = (next, fits) => {
      for (const node of pairs.has(next) ? [] : free) {
        if (node.nodeName !== next.nodeName || !fits(node)) continue;
        free.delete(node);
        return pairs.set(next, node);
      }
    };
    const idsWithin = new Map(olds.map((node) => [node, node.querySelectorAll ? all("[id]", node).map(idOf) : []]));
    for (const next of nexts.filter(idOf)) take(next, (node) => idOf(node) === idOf(next));
    const unnamed = nexts.filter((node) => !idOf(node));
    for (const next of unnamed.filter((node) => node.querySelector?.("[id]"))) {
      const ids = new Set(all("[id]", next).map(idOf));
      take(next, (node) => !idOf(node) && idsWithin.get(node).some((id) => ids.has(id)));
    }
    const nameOf = (node) => node.getAttribute?.("name");
    for (const next of unnamed) take(next, (node) => !idOf(node) && !holds(node) && nameOf(node) === nameOf(next));
    return pairs;
  }

  function children(old, next) {
    const nexts = [...next.childNodes];
    const pairs = pair([...old.childNodes], nexts);
    const staying = new Set(pairs.values());
    for (const node of [...old.childNodes]) if (!staying.has(node)) remove(node);
    let cursor = old.firstChild;
    for (const wanted of nexts) {
      const node = pairs.get(wanted) ?? wanted;
      while (cursor && !staying.has(cursor)) cursor = cursor.nextSibling;
      if (node === cursor || node.contains(document.activeElement)) cursor = node.nextSibling;
      else old.insertBefore(node, cursor);
      staying.delete(node);
      if (node === wanted) continue;
      if (node.nodeType === Node.ELEMENT_NODE) element(node, wanted);
      else if (node.data !== wanted.data) node.data = wanted.data;
    }
  }

  // Of a part that is gone, only what is held stays, under its heading.
  function remove(node) {
    if (!holds(node)) return node.remove();
    if (held.includes(node)) return;
    node.removeAttribute("id");
    node.setAttribute("data-husk", "");
    for (const child of [...node.childNodes]) if (!child.matches?.("summary, h2, h3")) remove(child);
  }

  element(old, fresh);
  for (const form of held.filter(idOf)) {
    const copy = all("form", old).find((each) => each !== form && idOf(each) === idOf(form));
    if (copy && form.contains(document.activeElement)) copy.remove();
    else if (copy) {
      copy.replaceWith(form);
      reveal(form);
    }
  }
  for (const husk of all("[data-husk]", old)) if (!holds(husk)) husk.remove();
}
