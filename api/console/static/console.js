// The pages work by plain forms. This adds signing in by link, copying, files and live updates.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

function localTimes() {
  const style = { dateStyle: "medium", timeStyle: "short" };
  for (const time of all("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
  }
}

function post(fields, does) {
  const body = new URLSearchParams(fields);
  body.set("_do", does);
  return fetch(location.href, { method: "POST", body }).then((response) => response.text());
}

// A part with a value in data-live holds a form, and is replaced only when that value changes.
async function refresh(address = location.href) {
  const response = await fetch(address);
  if (!response.ok) return;
  const fresh = parse(await response.text());
  $("h1").textContent = $("h1", fresh).textContent;
  for (const part of all("[data-live]")) {
    const next = fresh.getElementById(part.id);
    const keyed = part.dataset.live !== "";
    const mark = (element) => element.textContent + all("a", element).map((a) => a.getAttribute("href"));
    if (!next || (keyed ? next.dataset.live === part.dataset.live : mark(next) === part.mark)) continue;
    next.mark = mark(next);
    const opened = all("details", part).map((details) => details.open);
    if (!keyed) all("details", next).forEach((details, n) => (details.open = opened[n] ?? false));
    part.replaceWith(next);
  }
  localTimes();
}

function debounced(job, wait) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => job().catch(() => {}), wait);
  };
}

const updateBill = debounced(async () => {
  if ($("#bill")) $("#bill").replaceChildren(...parse(await post(new FormData($("#form-action")), "bill")).body.childNodes);
}, 250);

// Only the form is swapped, so that the page stays where it is. Meanwhile it takes no typing.
async function redraw(form, does, focused, fields = new FormData(form)) {
  const asked = post(fields, does);
  form.inert = true;
  const next = await asked.then((html) => parse(html).getElementById(form.id), () => null);
  form.inert = false;
  if (!next) return alert(document.body.dataset.offline);
  form.replaceWith(next);
  (document.getElementById(focused.id) ?? $("button:not([hidden])", next))?.focus({ preventScroll: true });
  keep(next);
  updateBill();
}

// A browser cannot bring back the fields that were drawn later, so this tab keeps them.
const draftKey = `form ${location.pathname}${location.search}`;
function keep(form) {
  if (form?.id !== "form-action") return;
  const fields = [...new FormData(form)].filter(([name]) => !/^(_csrf|_key|_seen|\/file_)/.test(name));
  sessionStorage.setItem(draftKey, new URLSearchParams(fields));
}

function restore() {
  const [form, kept] = [$("#form-action"), sessionStorage.getItem(draftKey)];
  const returning = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  if (!form || !kept || !returning || $(".preview, .error")) return;
  redraw(form, "reshape", form, `${kept}&_csrf=${form.elements._csrf.value}`);
}

// As Base64, so that the server can tell its encoding.
function upload(file) {
  const reader = new FileReader();
  reader.onload = () => {
    $('[name="/file_data"]').value = reader.result.split(";base64,")[1] ?? "";
    $('[name="/file_name"]').value = $("#file-name").value = file.name;
  };
  reader.readAsDataURL(file);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const does = event.submitter?.value ?? "";
  if (form.dataset.sure && !confirm(form.dataset.sure)) return event.preventDefault();
  if (does === "record" || form.action.endsWith("/leave")) sessionStorage.clear();
  if (!/^(add|drop) /.test(does)) return;
  event.preventDefault();
  redraw(form, does, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if (target.type === "range") $("output", target.form).textContent = `#${target.value}`;
  if (target.type === "datetime-local" && target.value) {
    const minutes = -new Date(target.value).getTimezoneOffset();
    const two = (number) => String(Math.floor(Math.abs(number))).padStart(2, "0");
    target.nextElementSibling.value = `${minutes < 0 ? "-" : "+"}${two(minutes / 60)}:${two(minutes % 60)}`;
  }
  keep(target.form);
  updateBill();
});

document.addEventListener("change", async ({ target }) => {
  if (target.form?.hasAttribute("data-auto")) {
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(target.form))}`);
    refresh();
  } else if (target.hasAttribute("data-reshape")) {
    redraw(target.form, "reshape", target);
  } else if (target.hasAttribute("data-upload") && target.files.length) {
    upload(target.files[0]);
  } else if (target.dataset.import && target.files.length) {
    const [body] = target.files;
    const headers = { "Content-Type": "application/octet-stream", "X-CSRF-Token": target.dataset.import };
    const response = await fetch(`/import?name=${encodeURIComponent(body.name)}`, { method: "POST", headers, body });
    if (response.ok) return location.assign(await response.text());
    Object.assign($("#import-error"), { hidden: false, textContent: await response.text() });
    target.value = "";
  }
});

document.addEventListener("click", async ({ target }) => {
  if (!target.hasAttribute("data-copy")) return;
  const text = $("pre", target.closest(".copyable"));
  getSelection().selectAllChildren(text);
  // The clipboard's own interface is missing on a plain-HTTP address.
  await (navigator.clipboard?.writeText(text.textContent) ?? document.execCommand("copy"));
  target.textContent = document.body.dataset.copied;
});

function joinByLink() {
  if (!$("#join") || !location.hash) return;
  $("#token").value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  $("#join").submit();
}

// A hidden tab lets go of its stream: a browser has only a few connections to one server.
let stream;
const soon = debounced(refresh, 200);
function listen() {
  stream?.close();
  if (document.hidden || !$("main").dataset.stream) return;
  stream = new EventSource($("main").dataset.stream);
  stream.onmessage = stream.onopen = soon;
}

addEventListener("hashchange", joinByLink);
document.addEventListener("visibilitychange", listen);
if ($("main").hasAttribute("data-poll")) setInterval(() => document.hidden || soon(), 5000);
joinByLink();
listen();
restore();
localTimes();
$("[aria-invalid]")?.focus();
