// Keeps the preview and the similar questions current. Without this, the Preview button does the same.

const PAUSE_MS = 400;
const form = document.querySelector("[data-preview]");
let timer;
let latest = 0;

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
});

async function refresh() {
  const request = ++latest;
  const body = new URLSearchParams(new FormData(form));
  const reply = await fetch(form.dataset.preview, { method: "POST", body }).catch(() => null);
  if (!reply?.ok || reply.redirected) return;
  const html = await reply.text();
  if (request === latest) document.getElementById("preview").innerHTML = html;
}
