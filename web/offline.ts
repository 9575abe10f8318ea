// offline.js: keeps the page for visits with no network. Plain http has no service workers, and a browser may
// block them; the page then works online only.
addEventListener("load", async () => {
  try {
    await navigator.serviceWorker.register(new URL("sw.js", import.meta.url), { updateViaCache: "none" });
  } catch {
    // as above
  }
});
