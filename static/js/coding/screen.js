// The coding screen: joins its parts, listens to keys and clicks, and shows where things stand.

import { csrfHeader } from "../forms.js";
import { Actions } from "./actions.js";
import { Cursor } from "./cursor.js";
import { Editor } from "./editor.js";
import { meaningOf } from "./keys.js";
import { selectedParts, slice } from "./offsets.js";
import { Outbox } from "./outbox.js";
import { Ratings } from "./ratings.js";
import { ask } from "./server.js";
import { Sides } from "./sides.js";
import { safely } from "./stash.js";
import { byId, hint, showProgress, showSaving } from "./status.js";
import { linkedPlace, Transcript } from "./transcript.js";

const PLACE_DELAY_MS = 1000;

const transcript = new Transcript({ editable: true });
const { data } = transcript;
const ratings = new Ratings(data.ratings);
const cursor = new Cursor(transcript, ratings);
const outbox = new Outbox(data, { place: () => cursor.place, report, catchUp });
const editor = new Editor(transcript, ratings, cursor, outbox);
const sides = data.sides && new Sides(transcript, ratings);
const actions = new Actions({ transcript, cursor, editor, sides });
const palettes = document.querySelectorAll("[data-speaker]");
let shownRow;
let placeTimer;
let leaving = false;
let outdated = false;

const countOpen = (steps) => steps.filter((step) => !step.decided).length;

function show(block) {
  sides?.paint();
  shownRow?.classList.remove("current");
  shownRow = cursor.current?.row ?? byId("end");
  shownRow.classList.add("current");
  const total = cursor.segments.length;
  if (sides) showProgress(...sides.progress, " disputes");
  else showProgress(total - countOpen(cursor.segments), total);
  report();
  byId("undo").disabled = !editor.canUndo;
  const role = (cursor.segment ?? cursor.segments.at(-1))?.turn.role;
  for (const codes of palettes) codes.hidden = codes.dataset.speaker !== role;
  if (block) shownRow.scrollIntoView({ block });
}

function act(action, block = "nearest") {
  if (leaving) return;
  const { revision } = outbox;
  actions.endNote(); // A quick key can come before the dialog's own event.
  action();
  editor.settle();
  show(block);
  const here = { place: cursor.place, stacking: editor.stacking, setting: data.setting, revision: outbox.revision };
  safely(() => sessionStorage.setItem(data.outbox, JSON.stringify(here)));
  clearTimeout(placeTimer);
  // An edit takes the place along.
  placeTimer = revision === outbox.revision && setTimeout(savePlace, PLACE_DELAY_MS);
}

function report() {
  showSaving(outbox, quoted, outdated);
}

function quoted({ added: [mark] }) {
  const words = mark && slice(transcript.turn(mark.turn_id).text, mark.start, Math.min(mark.end, mark.start + 40));
  return words ? ` on “${words}”` : "";
}

function savePlace() {
  if (placeTimer) ask("place", cursor.place, { keepalive: true });
  placeTimer = null;
}

/** Never reload under a coder's fingers: a key pressed meanwhile would be lost. */
function catchUp(state) {
  if (state.done) return byId("note").open || location.reload();
  outdated = state.setting !== data.setting;
  if (!outdated) {
    actions.endSplit();
    editor.replace(state);
  }
  show();
}

async function leave(how) {
  leaving = true;
  const saved = await outbox.settled();
  if (!saved) hint("Not everything is saved yet.");
  leaving = saved && (await how());
}

function finish() {
  const [settled, disputes] = sides?.progress ?? [];
  if (settled < disputes) {
    cursor.toOpen(0);
    return hint("Settle every dispute first.");
  }
  const [left, unrated] = [countOpen(cursor.segments), countOpen(ratings.steps)];
  const doubts = [
    left ? `${left} of the segments are not coded, and will count as holding nothing.` : "",
    unrated ? `${unrated} of the ratings are missing.` : "",
  ].join(" ").trim();
  if (doubts && !confirm(`${doubts} Mark it done?`)) return;
  leave(async () => {
    const { status, text } = await ask("done", new URLSearchParams({ revision: outbox.revision }));
    if (status === 204) location.reload();
    else hint(status ? text : "Recount is not answering. Try again in a moment.");
    if (status === 409) await outbox.look();
    return status === 204;
  });
}

function skip() {
  leave(() => {
    byId("skip").elements.csrf.value = csrfHeader["X-CSRF-Token"];
    byId("skip").submit();
    return true;
  });
}

/** A page that could not catch up still shows a refused change, so that too needs a reload. */
function dismiss() {
  const due = outdated || outbox.refusals.length;
  outbox.refusals = [];
  if (!due) return;
  leave(async () => {
    await ask("place", cursor.place);
    location.reload();
    return true;
  });
}

const commands = { finish, skip, dismiss, reopen: () => ask("reopen", new URLSearchParams()) };

function run(name, how) {
  act(() => (commands[name] ? commands[name]() : actions.run(name, how)));
}

document.addEventListener("keydown", (event) => {
  const { target, shiftKey } = event;
  if (target.matches("#note textarea") && event.key === "Enter" && !shiftKey && !event.isComposing) {
    event.preventDefault();
    return byId("note").close();
  }
  if (event.repeat && event.key === "-") event.preventDefault(); // It would run on into the note.
  const { name, key } = meaningOf(event);
  const pressesControl = ["accept", "open"].includes(name) && target.closest("a, button");
  if (!name || pressesControl || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  // A key that is held down moves, but never decides a run of segments unread.
  const moves = ["up", "down"].includes(name) || (actions.splitter && ["left", "right"].includes(name));
  if (!event.repeat || moves) run(name === "cancel" && !actions.splitter ? "dismiss" : name, { key, shiftKey });
});

// A clicked button must take neither the selection nor the Enter key.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest("button")) event.preventDefault();
});

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.closest("dialog")) return;
  const button = target.closest("button");
  if (button?.dataset.action) return run(button.dataset.action);
  const row = selectedParts(transcript.segments)[0]?.segment.row ?? target.closest(".segment, .rating");
  actions.endSplit();
  if (button?.dataset.code) return act(() => actions.useCode((code) => code.id === Number(button.dataset.code), shiftKey));
  act(() => {
    if (button?.mark) return editor.remove([button.mark]);
    cursor.goTo(cursor.steps.find((step) => step.row === row));
    if (button?.dataset.value) editor.rate(Number(button.dataset.value));
    else if (button?.side !== undefined) actions.takeSide(button.side);
    else if (target.matches(".remark")) actions.run("note");
  }, button?.side === undefined ? null : "nearest");
});

byId("note").addEventListener("close", ({ target }) => target.open || act(() => {}));
addEventListener("pagehide", () => {
  actions.endNote();
  savePlace();
});
addEventListener("focus", () => outbox.look());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/** Go to the words that a link names, or else to where this tab was, or else any other. */
function resume() {
  const linked = linkedPlace();
  const here = !linked && JSON.parse(safely(() => sessionStorage.getItem(data.outbox)) ?? "null");
  const [turn_id, start] = linked ?? data.place;
  const current = here?.setting === data.setting && here.revision >= data.revision;
  cursor.toOpen(0);
  if (current || start !== undefined) cursor.place = current ? here.place : { turn_id, start };
  editor.stacking = here?.stacking && (current || here.setting !== data.setting);
  if (linked) history.replaceState(null, "", location.pathname);
  history.scrollRestoration = "manual";
  show(cursor.index > 3 ? "center" : "nearest");
}

resume();
outbox.start();
