// Send edits to the server in order, and keep trying until it has each one.

import { csrfHeader } from "../forms.js";

const BATCH = 100;
const RETRY_MS = 1500;
const TIMEOUT_MS = 15000;

/** Make a UUID. `crypto.randomUUID` is missing on pages served over plain HTTP. */
export function newId() {
  const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
  return hex.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export class Outbox {
  #url;
  #report;
  #waiting = [];
  #sending = null;
  /** Set once the server has refused an edit. Later ones build on it, so all stops. */
  refused = false;

  /** `report` is given the number of unsaved edits and, if there is trouble, a sentence on it. */
  constructor(url, revision, report) {
    this.#url = url;
    this.revision = revision;
    this.#report = report;
    addEventListener("beforeunload", (event) => {
      if (this.#waiting.length && !this.refused) event.preventDefault();
    });
  }

  send(edit) {
    this.#waiting.push({ ...edit, revision: ++this.revision });
    this.#report(this.#waiting.length, this.trouble);
    this.#sending ??= this.#drain().finally(() => (this.#sending = null));
  }

  /** Wait until the server has answered for every edit, and tell whether it took them all. */
  async settled() {
    await this.#sending;
    return !this.refused;
  }

  async #drain() {
    while (this.#waiting.length && !this.refused) {
      const batch = this.#waiting.slice(0, BATCH);
      this.trouble = await this.#post(batch);
      if (!this.trouble) this.#waiting.splice(0, batch.length);
      this.#report(this.#waiting.length, this.trouble);
      if (this.trouble && !this.refused) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }

  async #post(batch) {
    const offline = "Recount is not answering. Keep this tab open: your tags are saved as soon as it is back.";
    try {
      const response = await fetch(this.#url, {
        method: "POST",
        headers: { ...csrfHeader, "Content-Type": "application/json" },
        body: JSON.stringify(batch),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      if (response.status === 204) return "";
      if (response.ok || response.status >= 500) return offline;
      const reason = await response.text();
      this.refused = [400, 404, 409, 422].includes(response.status);
      return reason;
    } catch {
      return offline;
    }
  }
}
