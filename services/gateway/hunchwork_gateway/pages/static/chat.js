// The chat works without this. With it a reply reloads nothing, and a waiting member's next task appears.
const CHECK_MS = 3000;
const byId = (id, page = document) => page.getElementById(id);
// Requests go one after another, so that a check never overtakes a reply.
let queue = Promise.resolve();
let sending = false;

async function load(options) {
  const response = await fetch(location.href, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { response, page, chat: byId("chat", page) };
}

function show(page, chat) {
  // Only joining and leaving bring a whole page.
  const header = page.querySelector("header");
  if (header) document.querySelector("header").replaceWith(header);
  chat.querySelector("[autofocus]")?.removeAttribute("autofocus");
  byId("chat").replaceWith(chat);
  const news = chat.querySelectorAll(".lines li:not(.theirs, :has(~ .theirs))");
  byId("news").textContent = [...news].map((line) => line.textContent).join(" ");
  chat.querySelector(".composer")?.scrollIntoView({ block: "nearest" });
}

async function send(body) {
  const { response, page, chat } = await load({ method: "POST", body, headers: { Prefer: "return=minimal" } });
  if (!chat && response.ok) return location.assign(response.url);
  if (!chat) {
    byId("failure").textContent = page.querySelector(".problem").textContent;
    byId("failure").hidden = false;
    return;
  }
  show(page, chat);
  // After a button, focusing the box would raise a phone's keyboard over the next buttons.
  const prompt = byId("prompt");
  if (prompt) prompt.tabIndex = -1;
  (body.has("text") ? byId("text") : prompt)?.focus({ preventScroll: true });
}

async function check() {
  if (document.hidden || !("waits" in byId("chat").dataset) || byId("text").value) return;
  const { page, chat } = await load();
  if (chat && chat.dataset.asked !== byId("chat").dataset.asked && !byId("text").value) show(page, chat);
}

document.addEventListener("submit", (event) => {
  if (!event.target.closest("#chat")) return;
  event.preventDefault();
  if (sending) return;
  sending = byId("failure").hidden = true;
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  queue = queue
    .then(() => send(body))
    .catch(() => (byId("failure").hidden = false))
    .finally(() => (sending = false));
});

setInterval(() => (queue = queue.then(check).catch(() => {})), CHECK_MS);
