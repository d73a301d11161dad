// Conveniences only: answering works without any of this.

const task = document.querySelector("form.task");
if (task) {
  offerKeys(task);
  sendOnce(task);
}
const waiting = document.querySelector("[data-waiting]");
if (waiting) watch(waiting);

// Keys act only while the focus is in the form, so they never fight a screen reader's own.
function offerKeys(form) {
  const levels = [...form.querySelectorAll(".levels button")].slice(0, 9);
  if (!levels.length) return;
  const keys = new Map(levels.map((button, index) => [String(index + 1), button]));
  keys.set("0", form.elements.skip);
  for (const [key, button] of keys) button.setAttribute("aria-keyshortcuts", key);
  form.tabIndex = -1;
  form.focus({ preventScroll: true });
  form.addEventListener("keydown", (event) => {
    const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
    if (isPlain && !event.target.matches("select")) keys.get(event.key)?.click();
  });
}

// A second tap on another button would be refused as a conflicting answer.
function sendOnce(form) {
  const PATIENCE_MS = 2000;
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < PATIENCE_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

// The page says when there is news, and never reloads by itself.
async function watch(card) {
  const PAUSE_MS = 2000;
  const reply = document.hidden ? null : await fetch(card.dataset.waiting).catch(() => null);
  if (reply?.status === 200) card.querySelector("[role=status]").append(card.querySelector("template").content);
  else setTimeout(watch, PAUSE_MS, card);
}
