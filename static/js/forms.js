// What every form shares: the CSRF token, and a refusal shown beside what was typed.

export const csrfHeader = { "X-CSRF-Token": document.querySelector("meta[name=csrf]").content };

const formOf = (event) => (event.detail.requestConfig?.verb === "post" ? event.detail.elt.closest("form") : null);

function refuse(event, message) {
  const form = formOf(event);
  if (!form) return;
  const notice = Object.assign(document.createElement("p"), {
    className: "notice bad refusal",
    role: "alert",
    textContent: message,
  });
  form.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

document.addEventListener("htmx:configRequest", (event) => Object.assign(event.detail.headers, csrfHeader));
document.addEventListener("htmx:beforeRequest", (event) => formOf(event)?.querySelector(".refusal")?.remove());
document.addEventListener("htmx:responseError", (event) => refuse(event, event.detail.xhr.responseText));
document.addEventListener("htmx:sendError", (event) => {
  const files = formOf(event)?.querySelector("[type=file]")?.files.length;
  const otherwise = files ? " If you changed a file after choosing it, choose it again." : "";
  refuse(event, `Recount did not answer. Check that it is running, and try again.${otherwise}`);
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const field = target.previousElementSibling;
  field.select();
  // Browsers offer no clipboard to a page that is served over plain HTTP from another machine.
  await navigator.clipboard?.writeText(field.value);
  target.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
});

// In the upload preview, Enter after a correction must not import.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-no-implicit-submit] input:not([type=file])")) {
    event.preventDefault();
  }
});
