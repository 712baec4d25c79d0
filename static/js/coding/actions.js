// What each key and click does, depending on what the cursor is on.

import { selectedParts } from "./offsets.js";
import { Splitter } from "./splitter.js";
import { byId, hint } from "./status.js";

export class Actions {
  /** Set while a word to split at is being chosen. */
  splitter = null;
  #noting;

  constructor({ transcript, cursor, editor, sides }) {
    Object.assign(this, { transcript, cursor, editor, sides });
  }

  run(name, { key, shiftKey } = {}) {
    if (this.splitter && this.#whileSplitting(name)) return;
    const { cursor, editor } = this;
    const onSegment = (action) => () => (cursor.segment ? action(cursor.segment) : hint("Go back to a segment with ↑ first."));
    const actions = {
      down: () => cursor.moveTo(cursor.index + 1),
      up: () => cursor.moveTo(cursor.index - 1),
      first: () => cursor.moveTo(0),
      last: () => cursor.moveTo(cursor.segments.length - 1),
      open: () => cursor.toOpen(),
      doubtful: () => cursor.toLeastCertain() || hint("No open segment has a suggestion."),
      left: () => this.takeSide(shiftKey ? 2 : 0),
      right: () => this.takeSide(shiftKey ? 3 : 1),
      code: () => this.#press(key, shiftKey),
      accept: () => this.#accept(shiftKey),
      clear: () => cursor.current && editor.clear(),
      split: onSegment((segment) => this.#beginSplit(segment)),
      merge: onSegment((segment) => this.#merge(segment)),
      flag: onSegment((segment) => editor.annotate(segment, { flagged: !editor.noteOn(segment).flagged })),
      note: onSegment((segment) => this.#writeNote(segment)),
      undo: () => editor.undo(),
      redo: () => editor.redo(),
      help: () => byId("keys").showModal(),
    };
    actions[name]?.();
    getSelection().removeAllRanges();
  }

  /** Put a code on the selected words if there are any, or else on the current segment. */
  useCode(matches, stack) {
    const parts = selectedParts(this.transcript.segments);
    const segment = parts[0]?.segment ?? this.cursor.segment;
    if (!segment) return hint("This is the end. Press ↑ to go back.");
    const { role } = segment.turn;
    const code = this.transcript.data.codes.find((code) => code.speaker === role && matches(code));
    if (!code) return hint(`That is no code for the ${role}'s words.`);
    if (parts.some((part) => part.segment.turn !== segment.turn)) return hint("Select words within one turn.");
    if (parts.length) this.editor.tagSpan(parts, code.id);
    else if (stack) this.editor.stack(code.id);
    else this.editor.tag(code.id);
    getSelection().removeAllRanges();
  }

  takeSide(index) {
    const { stretch, versions } = (this.cursor.current && this.sides?.of(this.cursor.current)) ?? {};
    if (!versions?.[index]) return;
    if (stretch) this.editor.adopt(stretch, versions[index].is);
    else this.editor.rate(versions[index].is);
  }

  endSplit() {
    if (!this.splitter) return;
    this.transcript.paint(this.splitter.segment);
    this.splitter = null;
    hint("");
  }

  /** However the note's dialog was left, keep what was typed. */
  endNote() {
    const { text, flagged } = byId("note").querySelector("form").elements;
    if (this.#noting) this.editor.annotate(this.#noting, { text: text.value.trim(), flagged: flagged.checked });
    this.#noting = null;
  }

  #press(key, stack) {
    const { current, segment } = this.cursor;
    if (current?.rating && !selectedParts(this.transcript.segments).length) {
      const values = current.buttons.map((button) => button.dataset.value);
      if (values.includes(key)) this.editor.rate(Number(key));
      else hint(`This rating goes from ${values[0]} to ${values.at(-1)}.`);
    } else if (key === "0" && segment) {
      if (selectedParts([segment]).length) hint("0 is for a whole segment.");
      else this.editor.tag(null);
    } else this.useCode((code) => code.key === key, stack);
  }

  #accept(stay) {
    const { current, segment } = this.cursor;
    if (!segment) return current && this.cursor.moveTo(this.cursor.index + 1);
    if (segment.decided || segment.suggestion) this.editor.accept(stay);
    else hint("There is no suggestion here. Press a code's key, or 0 for nothing.");
  }

  #merge(segment) {
    const next = segment.turn.segments[segment.turn.segments.indexOf(segment) + 1];
    if (!next) hint("This is the last segment of its turn.");
    else if (this.sides && segment.decided !== next.decided) hint("Settle the dispute first.");
    else this.editor.merge(next);
  }

  #beginSplit(segment) {
    const splitter = new Splitter(segment);
    if (splitter.at === undefined) return hint("This segment is one word.");
    const [selected] = selectedParts([segment]);
    if (selected) splitter.before(selected.start > segment.start ? selected.start : selected.end + 1);
    this.splitter = splitter;
    splitter.paint();
    hint("← → by word, ↑ ↓ by punctuation. Enter splits, a code's key splits and tags, Esc cancels.", true);
  }

  /** Tell whether the key has been used up. */
  #whileSplitting(name) {
    const { splitter } = this;
    const moves = { left: ["step", -1], right: ["step", 1], up: ["leap", -1], down: ["leap", 1] };
    if (moves[name]) {
      splitter[moves[name][0]](moves[name][1]);
      splitter.paint();
      return true;
    }
    this.endSplit();
    if (["accept", "split", "code"].includes(name)) this.editor.split(splitter.at);
    if (name === "code") this.cursor.place = { turn_id: splitter.segment.turn.id, start: splitter.segment.start };
    return ["accept", "split", "undo", "clear"].includes(name);
  }

  #writeNote(segment) {
    const { text, flagged } = this.editor.noteOn(segment);
    const fields = byId("note").querySelector("form").elements;
    [fields.text.value, fields.flagged.checked] = [text, flagged];
    this.#noting = segment;
    byId("note").showModal();
  }
}
