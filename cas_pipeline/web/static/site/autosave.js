// Autosave and the countdown. Requests are sequential and hold only changed answers, so no text overwrites a newer one.
const SAVE_INTERVAL_MS = 1500, HEARTBEAT_INTERVAL_MS = 20000, REQUEST_TIMEOUT_MS = 15000;

const form = document.querySelector("#exam-form");
const config = form.dataset;
const fields = [...form.querySelectorAll("textarea")];
const savedTexts = new Map(fields.map((field) => [field, field.defaultValue]));
const [saveStatus, timer, saveError, announcement, submitError] = form.querySelectorAll(
  "#save-status, #timer, #save-error, #announcement, #submit-error",
);
const tabChannel = new BroadcastChannel(`attempt-${config.attempt}`);

let deadline = null, lastRequestTime = Date.now(), requestQueue = Promise.resolve(true), pendingCount = 0;
let isSubmitting = false, announcedThreshold = null;
const getChangedFields = () => fields.filter((field) => field.value !== savedTexts.get(field));
const setDeadline = (seconds) => (deadline = seconds === null ? null : Date.now() + 1000 * seconds);
setDeadline(config.seconds === "" ? null : Number(config.seconds));

async function sendChanges() {
  const changes = getChangedFields().map((field) => [field, field.value]);
  const body = new URLSearchParams(changes.map(([field, text]) => [field.name, text]));
  body.set("attempt", config.attempt);
  // Signing in again rotates the CSRF token.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token) form.elements.csrfmiddlewaretoken.value = token;
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  let errorMessage = config.failedText;
  try {
    const response = await fetch(config.saveUrl, { method: "POST", body, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
    if (response.redirected || response.status === 403) errorMessage = config.signedOutText;
    const result = await response.json();
    for (const [field, text] of result.saved ? changes : []) {
      savedTexts.set(field, text);
      tabChannel.postMessage([field.name, text]);
    }
    setDeadline(result.seconds);
    saveError.hidden = true;
    saveStatus.textContent = getChangedFields().length ? config.savingText : config.savedText;
    if (result.over) submitAttempt();
    return true;
  } catch {
    saveError.hidden = false;
    // A screen reader repeats an alert whenever its text is set.
    if (saveError.textContent !== errorMessage) saveError.textContent = errorMessage;
    saveStatus.textContent = "";
    return false;
  }
}

function enqueueSave() {
  pendingCount += 1;
  requestQueue = requestQueue.then(sendChanges).finally(() => {
    pendingCount -= 1;
    lastRequestTime = Date.now();
  });
  return requestQueue;
}

function submitAttempt() {
  if (isSubmitting) return;
  isSubmitting = true;
  // Omit unchanged fields, because another tab may have saved a newer text.
  for (const field of fields) field.disabled = field.value === savedTexts.get(field);
  form.submit();
}

function formatDuration(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}

async function handleTick() {
  if (isSubmitting) return;
  const secondsLeft = deadline === null ? Infinity : Math.max(0, Math.round((deadline - Date.now()) / 1000));
  timer.textContent = deadline === null ? "" : `${config.timeLeftText}: ${formatDuration(secondsLeft)}`;
  timer.classList.toggle("text-danger", secondsLeft <= 60);
  const threshold = [60, 300].find((seconds) => secondsLeft <= seconds);
  if (threshold && threshold !== announcedThreshold) [announcement.textContent, announcedThreshold] = [timer.textContent, threshold];
  const needsSave = getChangedFields().length || !secondsLeft || !saveError.hidden;
  if (pendingCount || Date.now() - lastRequestTime < (needsSave ? SAVE_INTERVAL_MS : HEARTBEAT_INTERVAL_MS)) return;
  // The response updates the deadline, which may have been extended.
  if ((await enqueueSave()) && !secondsLeft && deadline !== null && deadline <= Date.now()) submitAttempt();
}

handleTick();
setInterval(handleTick, 500);
// Synchronize tabs: an edit in a tab with an older text would overwrite what was saved since.
tabChannel.addEventListener("message", ({ data: [name, text] }) => {
  const field = form.elements[name];
  if (!field) return;
  if (field.value === savedTexts.get(field)) field.value = text;
  savedTexts.set(field, text);
});
form.addEventListener("input", () => saveError.hidden && (saveStatus.textContent = config.savingText));
document.addEventListener("visibilitychange", () => !isSubmitting && getChangedFields().length && enqueueSave());
addEventListener("beforeunload", (event) => !isSubmitting && getChangedFields().length && event.preventDefault());
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const emptyCount = fields.filter((field) => !field.value.trim()).length;
  if (!confirm(config.confirmText + (emptyCount ? `\n${config.emptyText}: ${emptyCount}` : ""))) return;
  if (await enqueueSave()) return submitAttempt();
  [submitError.hidden, submitError.textContent] = [false, config.notSubmittedText];
  submitError.scrollIntoView({ block: "nearest" });
});
