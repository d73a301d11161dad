// Every owner's page works without this script. It adds the queue's keys, and small conveniences.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).value);
    button.textContent = button.dataset.copied;
  });
}

for (const input of document.querySelectorAll("[data-limit]")) {
  input.addEventListener("change", () => {
    input.setCustomValidity(input.files[0]?.size > input.dataset.limit ? input.dataset.tooLarge : "");
  });
}

const shortcuts = document.getElementById("shortcuts");
if (shortcuts) {
  // Single keys get in the way of speech input, so they can be switched off (WCAG 2.1.4).
  const wanted = shortcuts.querySelector("input");
  const remember = () => {
    localStorage.setItem("hunchwork-keys", wanted.checked);
    document.body.classList.toggle("keys", wanted.checked);
  };
  wanted.checked = localStorage.getItem("hunchwork-keys") !== "false";
  wanted.addEventListener("change", remember);
  remember();
  shortcuts.hidden = false;
  document.getElementById("sensitive")?.setAttribute("data-key", "s");
  document.addEventListener("keydown", (event) => wanted.checked && onKey(event));
}

function onKey(event) {
  // A key that is held down must not accept the whole queue.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const { target, key } = event;
  if (key === "Escape") return target.blur();
  if (key === "Enter" && target.form && target.matches("select, [type=radio], [type=checkbox]")) {
    event.preventDefault();
    return target.form.requestSubmit();
  }
  if (target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) return;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  control.closest("details")?.setAttribute("open", "");
  (document.getElementById(control.dataset.focus) ?? control).focus();
  if (!control.dataset.focus) control.click();
}
