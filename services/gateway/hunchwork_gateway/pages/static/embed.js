// In a frame, the address holds the participant's token. This keeps that address for when the
// surrounding page is loaded again. Where a browser denies frames any storage, a private link still works.

const { study, home, member } = document.currentScript.dataset;
const key = `hunchwork ${study}`;
try {
  const kept = localStorage.getItem(key);
  if (member !== undefined) localStorage.setItem(key, home);
  else if (kept === home) localStorage.removeItem(key);
  else if (kept) location.replace(kept + location.search);
} catch (error) {
  if (error.name !== "SecurityError") throw error;
}
