// Send edits to the server in order, keep trying until it has each one, and catch up with other tabs.

import { ask } from "./server.js";
import { stash, stashed, unstash } from "./stash.js";

const BATCH = 100;
const RETRY_MS = 1000;
const OFFLINE = "Recount is not answering. You can go on: this browser keeps your changes until it is back.";
const TROUBLE = {
  0: OFFLINE,
  401: "You are signed out. Sign in, and your changes are saved.",
  403: OFFLINE,
  404: "This coding or its narrative is in the bin, or someone else is signed in. This browser keeps your changes.",
};

export class Outbox {
  #name;
  #page;
  #setting;
  #sending = null;
  #batch = BATCH;
  /** Whether the page may show something other than what the server has. */
  #behind;
  #answered = [];
  /** Why the server is not taking edits, and its status. */
  trouble = null;
  /** The edits that it will never take, which have been dropped, each with the reason. */
  refusals = [];

  /** `page` has `place()`, `report()` for when any of the above changes, and `catchUp(state)`. */
  constructor({ outbox, revision, setting }, page) {
    this.#name = outbox;
    this.#page = page;
    this.#setting = setting;
    this.waiting = stashed(outbox);
    this.#behind = this.waiting.length > 0;
    this.revision = revision + this.waiting.length;
    addEventListener("beforeunload", (event) => this.waiting.length && event.preventDefault());
  }

  send(change) {
    const edit = { ...change, revision: ++this.revision, made: Date.now() };
    stash(this.#name, edit);
    this.waiting.push(edit);
    this.start();
  }

  start() {
    // After the action that called, so that its edit goes out with the place it moved on to.
    this.#sending ??= Promise.resolve().then(() => this.#drain());
  }

  /** Wait for the server to take every edit, or to fail to, and tell which. */
  async settled() {
    if (this.#sending) await new Promise((resolve) => this.#answered.push(resolve));
    return !this.waiting.length && !this.refusals.length;
  }

  /** Ask whether anything has changed elsewhere. */
  async look() {
    const seen = this.revision;
    if (this.waiting.length) return;
    const { status, text } = await ask("state");
    if (status !== 200 || seen !== this.revision) return;
    const state = JSON.parse(text);
    const differs = this.#behind || state.revision !== seen;
    [this.revision, this.#behind] = [state.revision, false];
    if (differs || state.done || state.setting !== this.#setting) this.#page.catchUp(state);
  }

  async #drain() {
    while (this.waiting.length) {
      await this.#post(this.waiting.slice(0, this.#batch));
      if (this.#behind) await this.look();
      this.#page.report();
      if (this.trouble || !this.waiting.length) this.#answered.splice(0).forEach((resolve) => resolve());
      if (this.trouble) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.#sending = null;
    this.#batch = BATCH;
    this.#answered.splice(0).forEach((resolve) => resolve());
  }

  async #post(batch) {
    const body = batch.map((edit) => ({ ...edit, age: Math.max(0, Date.now() - edit.made) / 1000 }));
    body.at(-1).place = this.#page.place();
    const { status, text } = await ask("edits", body);
    const refused = [400, 413, 422].includes(status);
    this.trouble = refused || status === 204 || status === 205 ? null : { status, text: TROUBLE[status] ?? text };
    if (refused && batch.length > 1) this.#batch = 1; // To find the one at fault.
    else if (!this.trouble) {
      if (refused) this.refusals.push({ edit: batch[0], text });
      this.#behind ||= status !== 204;
      this.waiting.splice(0, batch.length).forEach((edit) => unstash(this.#name, edit));
    }
  }
}
