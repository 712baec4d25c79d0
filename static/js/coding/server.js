// Requests about the coding on this page.

import { csrfHeader } from "../forms.js";

const TIMEOUT_MS = 15000;

export const path = document.getElementById("coding").dataset.path;

/** Give the answer's status and text. The status is 0 if there was no answer, or not from Recount. */
export async function ask(what, body, options = {}) {
  const json = body && !(body instanceof URLSearchParams);
  try {
    const response = await fetch(`${path}/${what}`, {
      method: body ? "POST" : "GET",
      headers: { ...csrfHeader, "HX-Request": "true", ...(json && { "Content-Type": "application/json" }) },
      body: json ? JSON.stringify(body) : body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...options,
    });
    if (response.status === 403) await renewToken();
    const foreign = response.status >= 500 || response.headers.get("Content-Type")?.includes("html");
    return { status: foreign ? 0 : response.status, text: await response.text() };
  } catch {
    return { status: 0 };
  }
}

/** The token goes stale when cookies are cleared, and any page has the new one. */
async function renewToken() {
  const page = new DOMParser().parseFromString(await (await fetch("/sign-in")).text(), "text/html");
  csrfHeader["X-CSRF-Token"] = page.querySelector("meta[name=csrf]").content;
}
