// What was typed and not yet sent. It outlasts live updates, Back, a reload and a visit to another page.
import { $, all, idOf, isEdited, reveal } from "./dom.js";

const reworked = new WeakSet(); // forms whose markup itself holds what was typed
const VIEW_ONLY = ["lang", "for"]; // parameters that leave a page's forms as they are
const NEVER_KEPT = ["_csrf", "_seen"];

const fieldsOf = (form) => all("input, select, textarea", form).filter((field) => field.name);
const isKept = (field) =>
  !NEVER_KEPT.includes(field.name) && !["password", "file"].includes(field.type) && !field.closest("[data-follows]");
export const postedForms = () => all('main form[id]:has([name="_form"])');
export const isTouched = (form) => reworked.has(form) || fieldsOf(form).some(isEdited);
export const numberOf = (form) => $('[name="_number"]', form)?.value;

// By reader too: two players may share a phone.
function pageKey() {
  const query = new URLSearchParams(location.search);
  for (const name of VIEW_ONLY) query.delete(name);
  return `${document.body.dataset.reader} ${document.body.dataset.page}?${query} `;
}

export function keep(form, { unanswered = false } = {}) {
  if (!postedForms().includes(form)) return;
  if (!isTouched(form)) return forget(form);
  const fields = fieldsOf(form).filter(isKept);
  const values = fields.filter((field) => field.checked || !/checkbox|radio/.test(field.type));
  const prose = fields.filter((field) => /^text/.test(field.type) && (reworked.has(form) || isEdited(field)));
  const kept = { values: values.map(({ name, value }) => [name, value]), prose: prose.map(({ value }) => value), unanswered };
  try {
    sessionStorage.setItem(pageKey() + idOf(form), JSON.stringify(kept));
  } catch {
    forget(form, { stillHeld: true }); // too large: an older copy must not come back instead
  }
}

export function rework(form) {
  reworked.add(form);
  keep(form);
}

export function forget(form, { stillHeld = false } = {}) {
  sessionStorage.removeItem(pageKey() + idOf(form));
  if (stillHeld) return;
  reworked.delete(form);
  $("[data-notice]", form)?.remove();
}

// What the forms hold goes with them to the page's new address.
export function readdress(change) {
  for (const form of postedForms()) forget(form, { stillHeld: true });
  change();
  for (const form of postedForms()) keep(form);
}

function noticeOf(kind) {
  return $(`[data-notice="${kind}"]`, $("#notices").content).cloneNode(true);
}

export function notify(form, kind) {
  const shown = $("[data-notice]", form);
  if (shown?.dataset.notice === kind) return shown;
  shown?.remove();
  return form.insertBefore(noticeOf(kind), form.firstChild);
}

function putBack(form, values) {
  const waiting = new Map(values.map(([name]) => [name, values.filter(([other]) => other === name)]));
  for (const field of fieldsOf(form).filter(isKept)) {
    const kept = waiting.get(field.name) ?? [];
    if (/checkbox|radio/.test(field.type)) field.checked = kept.some(([, value]) => value === field.value);
    else if (kept.length && !(field.type === "hidden" && field.value === "false")) field.value = kept.shift()[1];
    if (isEdited(field)) reveal(field);
  }
}

// `redraw` has the server draw the rows that the form had.
export async function restore(redraw) {
  const shapeOf = (values) => JSON.stringify(values.filter(([name]) => /#$|\/type$/.test(name)));
  for (const key of Object.keys(sessionStorage).filter((each) => each.startsWith(pageKey()))) {
    const { values, prose, unanswered } = JSON.parse(sessionStorage.getItem(key));
    const form = document.getElementById(key.slice(pageKey().length));
    if (!form) {
      showLeftOver(key, prose.filter((text) => text.trim()));
      continue;
    }
    const hasMovedOn = new URLSearchParams(values).get("_number") != numberOf(form);
    if (shapeOf(values) !== shapeOf([...new FormData(form)]) || $("[data-reshape]", form)) await redraw(form, values);
    else putBack(form, values);
    reveal(form);
    notify(form, unanswered ? "unanswered" : hasMovedOn ? "moved_on" : "restored");
  }
}

function showLeftOver(key, texts) {
  if (!texts.length) return;
  const notice = noticeOf("form_gone");
  notice.dataset.key = key;
  notice.append(...texts.map((textContent) => Object.assign(document.createElement("blockquote"), { textContent })));
  $("h1").after(notice);
}
