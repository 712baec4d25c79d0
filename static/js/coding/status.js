// What the coding screen says about saving and progress.

export const byId = (id) => document.getElementById(id);

let hintTimer;

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Say something for a moment or, with `stay`, until the next hint. */
export function hint(text, stay = false) {
  Object.assign(byId("hint"), { textContent: text, hidden: !text });
  clearTimeout(hintTimer);
  if (!stay) hintTimer = setTimeout(() => (byId("hint").hidden = true), 3000);
}

/** `wordsOf` gives the words that an edit was made on. `outdated` means that a reload is due. */
export function showSaving({ waiting, trouble, refusals }, wordsOf, outdated) {
  const failed = (trouble ? waiting.length : 0) + refusals.length;
  setText("saved", failed ? `${failed} not saved` : waiting.length ? "Saving…" : "All saved");
  byId("saved").className = `badge ${failed ? "bad" : waiting.length ? "" : "good"}`;
  const refused = refusals.slice(-3).map(({ edit, text }) => `Not saved${wordsOf(edit)}: ${text}`).join(" ");
  const changed = "The text or the codebook has been changed. You can go on; Esc shows the change.";
  setText("reason", trouble?.text ?? (refused || (outdated ? changed : "")));
  byId("trouble").hidden = !failed && !outdated;
  byId("trouble").className = `notice ${failed ? "bad" : "warn"}`;
  byId("sign-in").hidden = trouble?.status !== 401;
  byId("reopen").hidden = trouble?.status !== 409;
  byId("dismiss").hidden = Boolean(trouble);
}

export function showProgress(done, total, what = "") {
  Object.assign(byId("progress"), { max: total || 1, value: total ? done : 1 });
  setText("position", `${done} of ${total}${what}`);
}
