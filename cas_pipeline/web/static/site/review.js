// The shortcuts apply only in the score field, so they do not conflict with those of a screen reader.
const form = document.querySelector("#grade");
const scoreField = form.elements.score;

form.querySelector("[data-presets]").hidden = false;
scoreField.setAttribute("aria-describedby", "errors question comparison shortcuts");
// On a phone the keyboard would cover the answer. Scrolling to the field would hide the beginning of a long one.
if (!matchMedia("(pointer: coarse)").matches) scoreField.focus({ preventScroll: true });
scoreField.setSelectionRange(0, scoreField.value.length);

for (const button of form.querySelectorAll("button[data-key]")) {
  button.addEventListener("click", () => {
    scoreField.value = button.value;
    form.requestSubmit();
  });
}

let isSubmitting = false;
form.addEventListener("submit", (event) => {
  if (isSubmitting) event.preventDefault();
  isSubmitting = true;
});

scoreField.addEventListener("keydown", (event) => {
  const control = [...form.querySelectorAll("[data-key]")].find((element) => element.dataset.key === event.key);
  if (event.ctrlKey || event.metaKey || event.altKey || !(control || event.key === "Enter")) return;
  // Ignore auto-repeat, which would grade answers that the instructor has not seen.
  if (control || event.repeat) event.preventDefault();
  if (control && !event.repeat) control.click();
});
