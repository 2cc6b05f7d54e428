const POLL_MS = 2000, PATIENCE_MS = 5000, MISSES_ALLOWED = 1;
const trouble = document.getElementById("trouble");
const sections = page => Array.from(page.querySelectorAll("section"));
const results = () => Array.from(document.querySelectorAll("[data-result]"));
let shown = sections(document).map(section => section.outerHTML);
let tag = "", heardAt = new Date(), misses = 0;

function show(page) {
  // After an upgrade, the new style and script need the new page's policy.
  if (page.documentElement.dataset.build !== document.documentElement.dataset.build) {
    return location.reload();
  }
  const newest = Math.max(0, ...results().map(result => result.dataset.result));
  const old = sections(document), fresh = sections(page);
  const texts = fresh.map(section => section.outerHTML);
  fresh.forEach((section, n) => texts[n] !== shown[n] && old[n].replaceWith(section));
  shown = texts;
  results().forEach(result => result.dataset.result > newest && result.classList.add("new"));
}

async function poll() {
  const request = new AbortController(), timer = setTimeout(() => request.abort(), PATIENCE_MS);
  let status = 0;
  try {
    const answer = await fetch(location.pathname, {
      headers: { "If-None-Match": tag }, cache: "no-store", signal: request.signal,
    });
    if (answer.status === 200) {
      show(new DOMParser().parseFromString(await answer.text(), "text/html"));
      tag = answer.headers.get("ETag");
    }
    status = answer.status;
  } catch (error) {
    // The bot or the network is down, which the banner says.
  }
  clearTimeout(timer);
  if (status === 200 || status === 304) {
    heardAt = new Date();
    misses = 0;
  } else {
    misses += 1;
  }
  const since = heardAt.toLocaleString("en-GB", { weekday: "short", hour: "2-digit", minute: "2-digit" });
  trouble.textContent = status === 404
    ? "This link has been replaced. Ask the bot in Slack for the new one."
    : `No contact with the bot since ${since}. This will catch up by itself.`;
  trouble.hidden = misses <= MISSES_ALLOWED;
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
