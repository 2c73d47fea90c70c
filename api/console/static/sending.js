// Sends every form in the background. So no post is ever in the browser's history, the other forms
// keep what they hold, and a failure loses nothing.
import { $, all, bringIntoView, idOf, reveal } from "./dom.js";
import { paused, refresh } from "./live.js";
import { ask, catchUp, complain, show, showAnother, toastOf } from "./showing.js";
import { forget, isTouched, keep, notify, postedForms, readdress, restore, rework } from "./typed.js";

let queue = Promise.resolve();
let queued = 0;
const sending = new WeakSet();
let typedSince = new Set();
let shownAddress = location.pathname + location.search;

function inTurn(job) {
  queued += 1;
  document.body.setAttribute("aria-busy", "true");
  queue = queue.then(() => paused(job)).catch(reportError);
  return queue.finally(() => --queued || document.body.removeAttribute("aria-busy"));
}

// Each tab has its own copy of what was typed.
const tabs = new BroadcastChannel("console");
tabs.onmessage = () => {
  sessionStorage.clear();
  location.replace("/join");
};

export const noteTyping = (field) => typedSince.add(field);

export function post(form, does, values = new FormData(form)) {
  const body = new URLSearchParams(values);
  if (body.has("_form")) body.set("_csrf", document.body.dataset.csrf);
  if (does) body.set(...does);
  return ask(form.getAttribute("action") || location.href, { method: "POST", body });
}

function failed(form, answer) {
  const said = answer && !answer.response.ok ? all("main .error", answer.fresh).map((error) => error.textContent) : [];
  complain(said.join("\n") || document.body.dataset[answer ? "outdated" : "unreachable"]);
  if ([409, 412].includes(answer?.response.status)) catchUp(form);
  if (answer) setTimeout(refresh);
}

// The server draws the form anew, with a row more or with other fields.
export const redraw = (form, does = "reshape", values) =>
  inTurn(async () => {
    let answer;
    do {
      typedSince = new Set();
      answer = await post(form, ["_do", does], values);
    } while (typedSince.size && !values);
    if (!answer?.fresh.getElementById(idOf(form))) return failed(form, answer);
    const folds = all("details[open]").filter((fold) => fold.contains(form));
    // The key stays, or what was sent before a reload could be stored again.
    const key = new URLSearchParams(values ?? new FormData(form)).get("_key");
    if (key) $('[name="_key"]', answer.fresh.getElementById(idOf(form))).setAttribute("value", key);
    show(answer.fresh, { sent: form });
    for (const fold of folds) fold.open = true;
    rework(form);
  });

export const restoreForms = () => restore((form, values) => redraw(form, "reshape", values));

function isSure(question, button) {
  const dialog = $("#sure");
  $("p", dialog).textContent = question;
  $('[value="yes"]', dialog).textContent = button.textContent.trim();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

export function send(form, button) {
  if (sending.has(form)) return;
  // Enter presses a hidden twin of a button.
  const visible = all("button:not([hidden], [type=button])", form);
  const asked = button && !button.hidden ? button : (visible.find(({ value }) => value === button?.value) ?? visible[0]);
  const question = asked?.dataset.sure ?? form.dataset.sure;
  const needsAll = asked?.hasAttribute("data-last");
  const unsent = needsAll && postedForms().find((other) => other !== form && isTouched(other));
  if (unsent) return bringIntoView(notify(unsent, "unsent"));
  sending.add(form);
  inTurn(async () => {
    try {
      if (question && !(await isSure(question, asked))) return;
      typedSince = new Set();
      keep(form, { unanswered: true });
      await take(form, await post(form, button?.name && [button.name, button.value]));
    } finally {
      sending.delete(form);
    }
  });
}

async function take(form, answer) {
  if (answer) keep(form);
  if (answer?.file) return save(answer);
  const { response, fresh } = answer ?? {};
  if (!answer || !(response.redirected || fresh.getElementById(idOf(form)))) return failed(form, answer);
  toastOf(fresh);
  if (!response.redirected) return showAnswered(form, fresh);
  if (form.getAttribute("action") === "/leave") {
    sessionStorage.clear();
    tabs.postMessage("signed out");
  }
  forget(form);
  const { pathname, search } = new URL(response.url);
  if (fresh.body.dataset.page === document.body.dataset.page) {
    readdress(() => {
      history.replaceState(null, "", (shownAddress = pathname + search));
      show(fresh, { sent: form, typedSince });
    });
    if (form.isConnected && typedSince.size) typedSince.forEach(reveal);
  } else {
    history.pushState(null, "", (shownAddress = pathname + search));
    showAnother(fresh);
    scrollTo(0, 0);
    setTimeout(restoreForms);
  }
  const shown = $("[data-show]");
  if (shown) bringIntoView(shown);
}

// A refusal or a preview: nothing was stored, and the form still holds what was typed.
function showAnswered(form, fresh) {
  $("[data-notice]", form)?.remove();
  show(fresh, { sent: form, typedSince });
  rework(form);
  history.replaceState(null, "");
  const answer = $("[aria-invalid]", form) ?? $(".error", form) ?? $('main .error[role="alert"]') ?? $("main .preview");
  if (!answer) return;
  bringIntoView(answer);
  answer.focus({ preventScroll: true });
}

function save({ response, file }) {
  const download = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition"))?.[1] ?? "";
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
}

export function goTo(search) {
  history.replaceState(null, "", search);
  shownAddress = location.pathname + location.search;
  refresh();
}

addEventListener("popstate", () => shownAddress === location.pathname + location.search || location.reload());
