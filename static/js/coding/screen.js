// The coding screen: turns keys and clicks into the editor's actions, and shows where things stand.

import { Editor } from "./editor.js";
import { selectedParts } from "./offsets.js";
import { Outbox } from "./outbox.js";
import { Transcript } from "./transcript.js";

const byId = (id) => document.getElementById(id);

const transcript = new Transcript({ editable: true });
const outbox = new Outbox(byId("coding").dataset.edits, transcript.data.revision, showSaving);
const editor = new Editor(transcript, outbox);
let finishing = false;
let hintTimer;

function showSaving(unsaved, trouble) {
  byId("saved").textContent = trouble ? `${unsaved} not saved` : unsaved ? "Saving…" : "All saved";
  byId("saved").className = `badge ${trouble ? "bad" : unsaved ? "" : "good"}`;
  Object.assign(byId("trouble"), { textContent: trouble ?? "", hidden: !trouble });
}

function hint(text) {
  Object.assign(byId("hint"), { textContent: text, hidden: false });
  clearTimeout(hintTimer);
  hintTimer = setTimeout(() => (byId("hint").hidden = true), 2500);
}

const undecided = () => editor.steps.filter((segment) => !segment.decided).length;

function show({ scroll = true } = {}) {
  const row = editor.current?.row ?? byId("end");
  document.querySelector(".current")?.classList.remove("current");
  row.classList.add("current");
  if (scroll) row.scrollIntoView({ block: "nearest" });
  const total = editor.steps.length;
  const decided = total - undecided();
  Object.assign(byId("progress"), { max: total || 1, value: decided });
  byId("position").textContent = `${decided} of ${total}`;
  byId("undo").disabled = !editor.canUndo;
  const role = (editor.current ?? editor.steps.at(-1))?.role;
  for (const codes of document.querySelectorAll("[data-speaker]")) codes.hidden = codes.dataset.speaker !== role;
}

function act(action, options) {
  if (outbox.refused || finishing) return;
  action();
  show(options);
}

/** Put a code on the selected words if there are any, or else on the current segment. */
function useCode(matches, stack) {
  const parts = selectedParts(transcript.segments);
  const segment = parts[0]?.segment ?? editor.current;
  if (!segment) return hint("This is the end. Press ↑ to go back.");
  const code = transcript.data.codes.find((code) => code.speaker === segment.role && matches(code));
  if (!code) return hint(`That is no code for the ${segment.role}'s words.`);
  if (parts.some((part) => part.segment.turnId !== segment.turnId)) return hint("Select words within one turn.");
  if (parts.length) editor.tagSpan(parts, code.id);
  else if (stack) editor.stack(code.id);
  else editor.tag(code.id);
  getSelection().removeAllRanges();
}

function accept(stay) {
  if (editor.current.decided || editor.current.suggestion) editor.accept(stay);
  else hint("There is no suggestion here. Press a code's key, or 0 for nothing.");
}

async function finish() {
  const left = undecided();
  if (left && !confirm(`${left} of the segments are not coded, and will count as holding nothing. Mark it done?`)) return;
  finishing = true;
  if (!(await outbox.settled())) return;
  byId("finish").elements.revision.value = outbox.revision;
  byId("finish").requestSubmit();
}

/** Digits go by the key's place, since Shift and Czech keyboards change what it types. */
function nameOf(event) {
  const digit = /^Digit(\d)$/.exec(event.code);
  return digit ? digit[1] : event.key.toLowerCase();
}

function actionFor(event) {
  const key = nameOf(event);
  const onSegment = (action) => () => editor.current && action();
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) {
    const redo = () => editor.redo();
    return { z: event.shiftKey ? redo : () => editor.undo(), y: redo, enter: finish }[key];
  }
  if (/^[1-9a-z]$/.test(key)) return () => useCode((code) => code.key === key, event.shiftKey);
  return {
    0: onSegment(() => editor.tag(null)),
    enter: onSegment(() => accept(event.shiftKey)),
    backspace: onSegment(() => editor.clear()),
    delete: onSegment(() => editor.clear()),
    arrowdown: () => editor.moveTo(editor.cursor + 1),
    arrowup: () => editor.moveTo(editor.cursor - 1),
    home: () => editor.moveTo(0),
    end: () => editor.moveTo(editor.steps.length - 1),
  }[key];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  const pressesControl = event.key === "Enter" && !event.ctrlKey && event.target.closest("a, button");
  if (!action || pressesControl) return;
  event.preventDefault();
  // A key that is held down moves, but never tags a run of segments unread.
  if (event.repeat && !event.key.startsWith("Arrow")) return;
  act(action);
  if (/^(Arrow|Enter|Home|End)/.test(event.key)) getSelection().removeAllRanges();
});

// A clicked button must take neither the selection nor the Enter key.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest("button")) event.preventDefault();
});

document.addEventListener("click", ({ target, shiftKey }) => {
  const button = target.closest("button");
  if (button?.dataset.code) act(() => useCode((code) => code.id === Number(button.dataset.code), shiftKey));
  else if (button?.mark) act(() => editor.remove([button.mark]), { scroll: false });
  else if (button?.id === "undo") act(() => editor.undo());
  else if (button?.id === "done") act(finish);
  else {
    const row = selectedParts(transcript.segments)[0]?.segment.row ?? target.closest(".segment");
    const index = editor.steps.findIndex((segment) => segment.row === row);
    if (index >= 0) act(() => editor.moveTo(index), { scroll: false });
  }
});

byId("finish").addEventListener("htmx:afterRequest", (event) => (finishing = event.detail.successful));

show();
