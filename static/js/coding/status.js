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

export function showSaving({ waiting, trouble, refusals }) {
  const failed = (trouble ? waiting.length : 0) + refusals.length;
  setText("saved", failed ? `${failed} not saved` : waiting.length ? "Saving…" : "All saved");
  byId("saved").className = `badge ${failed ? "bad" : waiting.length ? "" : "good"}`;
  const refusal = refusals.length ? `${[...new Set(refusals)].join(" ")} That change is taken back.` : "";
  setText("reason", trouble?.text ?? refusal);
  byId("trouble").hidden = !failed;
  byId("sign-in").hidden = trouble?.status !== 401;
  byId("reopen").hidden = trouble?.status !== 409;
  byId("dismiss").hidden = Boolean(trouble);
}

export function showProgress(done, total, what = "") {
  Object.assign(byId("progress"), { max: total || 1, value: total ? done : 1 });
  setText("position", `${done} of ${total}${what}`);
}
