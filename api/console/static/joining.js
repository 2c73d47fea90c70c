// Signing in by a link, and importing a file.
import { $, all } from "./dom.js";
import { ask, complain } from "./showing.js";

function joinByLink() {
  if (!$("#join")) return;
  const token = location.hash.slice(1);
  // Any page that needs signing in has the form, and there a # may only name a heading.
  const isToken = token && (location.pathname === "/join" || token.startsWith("grail_"));
  // This also keeps a reload from posting a refused token again.
  history.replaceState(null, "", isToken ? location.pathname : location.href);
  if (!isToken) return;
  $("#token").value = token;
  $("#join").submit();
}

// An archive may be too large for a form, so it is sent as it is.
async function importFile({ target }) {
  if (!target.hasAttribute("data-import") || !target.files.length) return;
  const [body] = target.files;
  const headers = {
    "Content-Type": "application/octet-stream",
    "X-CSRF-Token": document.body.dataset.csrf,
    "X-Live-Update": "1", // leaves the toast for the page that is opened next
  };
  target.disabled = true;
  const answer = await ask(`/import?name=${encodeURIComponent(body.name)}`, { method: "POST", headers, body, signal: null });
  Object.assign(target, { disabled: false, value: "" });
  if (answer?.response.redirected) return location.assign(answer.response.url);
  const faults = answer ? all("main .error", answer.fresh).map((error) => error.textContent) : [];
  complain(faults.join("\n") || document.body.dataset.unreachable);
}

addEventListener("hashchange", joinByLink);
document.addEventListener("change", importFile);
joinByLink();
