// Keeps the dashboard current. Elements are changed in place, so focus, open tables and scroll stay put.
(() => {
  const EVERY_MS = 4000;
  const [board, pause, status, refresh] = ["dashboard", "pause", "updating", "refresh"].map((id) =>
    document.getElementById(id),
  );
  let paused = false;

  const alike = (one, other) => one.nodeName === other.nodeName && one.id === other.id;

  function morph(shown, fresh) {
    if (shown.isEqualNode(fresh)) return;
    if (shown.nodeType !== Node.ELEMENT_NODE) {
      shown.nodeValue = fresh.nodeValue;
      return;
    }
    for (const name of shown.getAttributeNames()) {
      if (name !== "open" && !fresh.hasAttribute(name)) shown.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) shown.setAttribute(name, value);
    morphChildren(shown, fresh);
  }

  // Moving a node would blur it, so those that stay are never moved: the rest come and go around them.
  function morphChildren(shown, fresh) {
    const wanted = [...fresh.childNodes];
    const ids = new Set(wanted.map((node) => node.id));
    let next = shown.firstChild;
    const drop = () => {
      const gone = next;
      next = next.nextSibling;
      gone.remove();
    };
    for (const node of wanted) {
      const stays = node.id && [...shown.children].some((each) => alike(each, node));
      while (next && ((next.id && !ids.has(next.id)) || (stays && !alike(next, node)))) drop();
      if (next && alike(next, node)) {
        morph(next, node);
        next = next.nextSibling;
      } else {
        shown.insertBefore(node, next);
      }
    }
    while (next) drop();
  }

  function say(text) {
    if (status.textContent !== text) status.textContent = text;
  }

  async function update() {
    const url = new URL(location);
    url.searchParams.set("seen", board.dataset.version);
    const reply = await fetch(url, { signal: AbortSignal.timeout(10 * EVERY_MS) });
    if (!reply.ok) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (paused) return;
    if (reply.status !== 204) morph(board, page.getElementById(board.id));
    say("");
  }

  async function keepUpdating() {
    if (!paused && !document.hidden) await update().catch(() => paused || say(status.dataset.failed));
    setTimeout(keepUpdating, EVERY_MS);
  }

  pause.addEventListener("click", () => {
    paused = !paused;
    [pause.textContent, pause.dataset.other] = [pause.dataset.other, pause.textContent];
    say(paused ? status.dataset.paused : "");
  });
  pause.hidden = false;
  refresh.hidden = true;
  setTimeout(keepUpdating, EVERY_MS);
})();
