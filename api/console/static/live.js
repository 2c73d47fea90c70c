// Keeps an open page true. A stream only hastens that, so nothing depends on it.
import { $, all, debounced } from "./dom.js";
import { ask, show } from "./showing.js";

const POLL_MS = 5_000;
const POLL_WITH_ALL_NEWS_MS = 30_000;

let stream = null;
let hearsAll = false;
let refreshedAt = Date.now();
let latest = 0; // an answer is shown only if nothing was asked after it
let pauses = 0;
let waiting = 0;

const isLive = () => $("main").hasAttribute("data-live") && !document.hidden;

export async function refresh() {
  if (pauses) return soon();
  const mine = ++latest;
  waiting += 1;
  const answer = await ask(location.href, { headers: { "X-Live-Update": "1" } });
  waiting -= 1;
  refreshedAt = Date.now();
  if (mine !== latest) return;
  // A link that was revoked shows so. A passing fault leaves the page as it is.
  if (answer && (answer.response.ok || [401, 403, 404].includes(answer.response.status))) show(answer.fresh);
  document.dispatchEvent(new Event("refreshed"));
}

// One at a time, or a slow server would never be heard out.
const soon = debounced(() => (waiting ? soon() : refresh()), 150);

// While a form is being sent or asked about, the page stays as its user saw it.
export async function paused(job) {
  latest += 1;
  pauses += 1;
  try {
    return await job();
  } finally {
    pauses -= 1;
  }
}

// A hidden tab lets go of its stream: a browser has only a few connections to one server.
function listen() {
  const address = isLive() && new URL(document.body.dataset.stream, location.href).href;
  if (stream?.url === address && stream.readyState !== EventSource.CLOSED) return;
  stream?.close();
  hearsAll = false;
  stream = address ? new EventSource(address) : null;
  stream?.addEventListener("error", () => (hearsAll = false));
  stream?.addEventListener("message", ({ data }) => {
    hearsAll ||= data === "all";
    soon();
  });
}

function countDown() {
  const relative = new Intl.RelativeTimeFormat(document.documentElement.lang);
  for (const time of all("time[data-deadline]")) {
    const minutes = (new Date(time.dateTime) - Date.now()) / 60_000;
    const [size, unit] = Math.abs(minutes) >= 2880 ? [1440, "day"] : Math.abs(minutes) >= 120 ? [60, "hour"] : [1, "minute"];
    time.dataset.left = relative.format(Math.trunc(minutes / size) || Math.sign(minutes), unit);
  }
}

function tick() {
  countDown();
  listen();
  const passed = ({ dateTime }) => Math.abs(Date.now() - new Date(dateTime)) < POLL_WITH_ALL_NEWS_MS;
  const canWait = hearsAll && !all("time[data-deadline]").some(passed) && Date.now() - refreshedAt < POLL_WITH_ALL_NEWS_MS;
  if (!$("#offline").hidden || (isLive() && !canWait)) soon();
}

export function follow() {
  setInterval(tick, POLL_MS);
  const wake = () => (listen(), (isLive() || !$("#offline").hidden) && soon());
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("offline", () => soon()); // a server on this machine may still answer
  document.addEventListener("shown", () => (listen(), countDown()));
  listen();
  countDown();
}
