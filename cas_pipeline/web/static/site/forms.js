// Adds fields for additional keys, focuses the first invalid field, and prevents double submission.
for (const button of document.querySelectorAll("[data-add-key]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const keys = button.parentElement.querySelectorAll("textarea");
    const key = keys[0].cloneNode();
    key.value = "";
    key.ariaLabel = `${button.dataset.addKey} ${keys.length + 1}`;
    button.before(key);
    key.focus();
  });
}

const form = document.querySelector("main form");
form.querySelector("[aria-invalid=true]")?.focus();
form.addEventListener("submit", (event) => {
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => (form.ariaBusy = null));
