// The pages are drawn by the server, and work as plain forms. These handlers do the rest.
import { $, all, debounced, idOf, reveal } from "./dom.js";
import { follow, refresh } from "./live.js";
import { goTo, noteTyping, post, redraw, restoreForms, send } from "./sending.js";
import { forget, keep, rework } from "./typed.js";
import "./joining.js";

const TOAST_MS = 12_000;
const UNDO_MS = 90_000;
const DOUBLE_CLICK_MS = 600;

let lastPress = {};

const updateBill = debounced(async () => {
  const form = $("#bill") && $("#form-action");
  const answer = form && (await post(form, ["_do", "bill"]));
  if (answer?.response.ok) $("#bill")?.replaceChildren(...answer.fresh.body.childNodes);
}, 250);

function changed(form) {
  keep(form);
  updateBill();
}

// Rows need not be numbered without gaps, so removing one takes no request.
function dropRow(button) {
  const [form, row] = [button.form, button.closest(".row")];
  $(':scope > .buttons :is(select, button)', row.parentElement)?.focus({ preventScroll: true });
  row.remove();
  rework(form);
  noteTyping(form);
  updateBill();
}

// As Base64, so that the server can tell its encoding.
function upload(file) {
  const reader = new FileReader();
  reader.onload = () => {
    $('[name="/file_data"]').value = reader.result.split(";base64,")[1] ?? "";
    $('[name="/file_name"]').value = $("#file-name").value = file.name;
    rework($('[name="/file_data"]').form);
  };
  reader.readAsDataURL(file);
}


async function copy(button) {
  const text = $("pre", button.closest(".copyable"));
  getSelection().selectAllChildren(text);
  // The clipboard's own interface is missing on a plain-HTTP address.
  await (navigator.clipboard?.writeText(text.textContent) ?? document.execCommand("copy"));
  button.textContent = document.body.dataset.copied;
}

function discard(notice) {
  const form = notice.closest("form");
  if (notice.dataset.key) sessionStorage.removeItem(notice.dataset.key);
  notice.remove();
  if (!form) return;
  form.reset();
  forget(form);
  refresh();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  const does = button?.value ?? "";
  if (does.startsWith("drop ") && button.closest(".row")) dropRow(button);
  else if (/^(add |drop |reshape)/.test(does)) redraw(form, does).then(updateBill);
  else send(form, button);
});

document.addEventListener("input", ({ target }) => {
  if (target.type === "range") $("output", target.form)?.replaceChildren(target.dataset.prefix ?? "", target.value);
  lastPress = {};
  noteTyping(target);
  changed(target.form);
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.hasAttribute("data-auto")) goTo(`?${new URLSearchParams(new FormData(target.form))}`);
  else if (target.hasAttribute("data-reshape")) redraw(target.form).then(updateBill);
  else if (target.hasAttribute("data-upload") && target.files.length) upload(target.files[0]);
});

document.addEventListener("click", ({ target }) => {
  const linked = target.matches('a[href^="#"]') && document.getElementById(target.hash.slice(1));
  if (linked) reveal(linked);
  else if (target.hasAttribute("data-copy")) copy(target);
  else if (target.hasAttribute("data-discard")) discard(target.closest("[data-notice]"));
  else if (target.hasAttribute("data-dismiss")) target.closest(".toast").remove();
});

// The second click of two must not press the button that has taken the first one's place.
document.addEventListener("click", (event) => {
  const button = event.target.closest("main button");
  const [before, { timeStamp, clientX, clientY }] = [lastPress, event];
  lastPress = {};
  if (!button?.form || !event.detail) return;
  lastPress = { timeStamp, clientX, clientY, form: idOf(button.form) };
  const isClose = timeStamp - before.timeStamp < DOUBLE_CLICK_MS && Math.hypot(clientX - before.clientX, clientY - before.clientY) < 8;
  if (isClose && (event.detail > 1 || before.form !== lastPress.form)) event.preventDefault();
});

// A confirmation goes by itself, and so does an Undo that would soon be out of date. A refusal stays.
function expireToasts() {
  for (const toast of all("#toast .toast.done")) setTimeout(() => toast.remove(), $("form", toast) ? UNDO_MS : TOAST_MS);
}

new MutationObserver(expireToasts).observe($("#toast"), { childList: true });
document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;
expireToasts();
follow();
restoreForms().then(updateBill);
