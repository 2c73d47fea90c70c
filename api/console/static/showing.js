// Puts an answer of the server on the screen.
import { $, all, idOf, parse } from "./dom.js";
import { morph } from "./morph.js";
import { isTouched, notify, numberOf, postedForms } from "./typed.js";

const GATEWAY_FAULTS = [502, 503, 504];

// Null if the server was not reached. What a proxy says in its place is no page of ours.
export async function ask(address, options) {
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(60_000), ...options });
    if (response.headers.has("Content-Disposition")) return { response, file: await response.blob() };
    const fresh = parse(await response.text());
    const isOurs = response.ok || fresh.getElementById("main") !== null;
    $("#offline").hidden = isOurs && !GATEWAY_FAULTS.includes(response.status);
    return isOurs ? { response, fresh } : null;
  } catch {
    $("#offline").hidden = false;
    return null;
  }
}

// A form whose user has been told that play moved on takes the next update's number.
const behind = new WeakSet();
export const catchUp = (form) => behind.add(form);

export function show(fresh, { sent, typedSince } = {}) {
  // Someone else has signed in, in another tab. Nothing of the last reader's may stay.
  if (![document.body.dataset.reader, ""].includes(fresh.body.dataset.reader)) {
    toastOf(fresh);
    return showAnother(fresh);
  }
  const forms = postedForms().filter((form) => form !== sent && isTouched(form));
  for (const form of forms) {
    const twin = fresh.getElementById(idOf(form));
    if (behind.delete(form) && twin && numberOf(form) && numberOf(twin)) $('[name="_number"]', form).value = numberOf(twin);
    if (!twin) notify(form, "form_gone");
    else if (numberOf(twin) !== numberOf(form)) notify(form, "moved_on");
    else $('[data-notice="form_gone"]', form)?.remove();
  }
  // A preview answers a form, so only the next answer replaces it.
  const previews = !sent && forms.length ? all('main .preview[role="status"]') : [];
  const held = [...forms, ...previews, ...all("main [data-notice]")];
  morph($("main"), $("main", fresh), { held, sent, typedSince });
  fresh.body.dataset.reader = document.body.dataset.reader; // also once its link is revoked
  frame(fresh);
}

export function showAnother(fresh) {
  $("main").replaceWith($("main", fresh));
  frame(fresh);
}

function frame(fresh) {
  morph($("body > header"), $("body > header", fresh), { held: [] });
  document.title = fresh.title;
  Object.assign(document.body.dataset, fresh.body.dataset);
  document.dispatchEvent(new Event("shown"));
}

export function toastOf(fresh) {
  $("#toast").replaceChildren(...$("#toast", fresh).childNodes);
}

export function complain(text) {
  const toast = $(".toast", $("#notices").content).cloneNode(true);
  $("p", toast).textContent = text;
  $("#toast").replaceChildren(toast);
}
