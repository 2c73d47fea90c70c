// Signing in by a link, and importing a file.
import { $ } from "./dom.js";

function joinByLink() {
  if (!$("#join") || !location.hash) return;
  $("#token").value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  $("#join").submit();
}


async function importFile({ target }) {
  if (!target.dataset.import || !target.files.length) return;
  const [body] = target.files;
  const headers = { "Content-Type": "application/octet-stream", "X-CSRF-Token": target.dataset.import };
  const response = await fetch(`/import?name=${encodeURIComponent(body.name)}`, { method: "POST", headers, body });
  if (response.ok) return location.assign(await response.text());
  Object.assign($("#import-error"), { hidden: false, textContent: await response.text() });
  target.value = "";
}

addEventListener("hashchange", joinByLink);
document.addEventListener("change", importFile);
joinByLink();
