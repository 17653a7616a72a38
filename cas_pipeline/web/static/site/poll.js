// While grading is in progress, polls with exponential backoff, and reloads the page once it has finished.
const INITIAL_DELAY_MS = 1000, MAX_DELAY_MS = 30000;

async function pollStatus(delayMs) {
  const html = await fetch(location.href).then((response) => response.status < 500 && response.text()).catch(() => false);
  if (html && !html.includes("data-grading>")) location.reload();
  else setTimeout(pollStatus, delayMs, Math.min(delayMs * 1.3, MAX_DELAY_MS));
}

if (document.querySelector("[data-grading]")) setTimeout(pollStatus, INITIAL_DELAY_MS, INITIAL_DELAY_MS);
