// What a coder can do to a coding. Each action paints at once, and is one step to undo.

import { newId } from "./outbox.js";
import { fills } from "./transcript.js";

const markOn = ({ turnId, start, end }, codeId, origin = "typed") => ({
  id: newId(),
  turn_id: turnId,
  start,
  end,
  code_id: codeId,
  origin,
});

export class Editor {
  #transcript;
  #outbox;
  #undoable;
  #redoable = [];
  /** Whether the coder has stacked a tag since the cursor came to this segment. */
  #stacking = false;

  constructor(transcript, outbox) {
    this.#transcript = transcript;
    this.#outbox = outbox;
    this.#undoable = transcript.data.undoable;
    const roles = new Set(transcript.data.codes.map((code) => code.speaker));
    this.steps = transcript.segments.filter((segment) => roles.has(segment.role));
    const open = this.steps.findIndex((segment) => !segment.decided);
    this.cursor = open < 0 ? this.steps.length : open;
  }

  /** The segment at the cursor. There is none once the cursor has passed the last. */
  get current() {
    return this.steps[this.cursor];
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  moveTo(index) {
    const cursor = Math.max(0, Math.min(index, this.steps.length));
    this.#stacking &&= cursor === this.cursor;
    this.cursor = cursor;
  }

  /** Give the segment this code instead of what it had, or on top of a stack just begun. */
  tag(codeId) {
    const whole = this.#transcript.marksOn(this.current).filter((mark) => fills(mark, this.current));
    this.#edit([markOn(this.current, codeId)], this.#stacking && codeId ? [] : whole);
    this.moveTo(this.cursor + 1);
  }

  stack(codeId) {
    this.#edit([markOn(this.current, codeId)], this.#blanksOn([this.current]));
    this.#stacking = true;
  }

  /** Take the suggestion and move on. On `stay`, further details can be stacked on top of it. */
  accept(stay) {
    const { decided, suggestion } = this.current;
    if (!decided) {
      const codeIds = suggestion.length ? suggestion : [null];
      this.#edit(codeIds.map((codeId) => markOn(this.current, codeId, "accepted")), []);
    }
    if (stay) this.#stacking = this.#blanksOn([this.current]).length === 0;
    else this.moveTo(this.cursor + 1);
  }

  tagSpan(parts, codeId) {
    const span = { turnId: parts[0].segment.turnId, start: parts[0].start, end: parts.at(-1).end };
    this.#edit([markOn(span, codeId)], this.#blanksOn(parts.map((part) => part.segment)));
    this.moveTo(this.steps.indexOf(parts.at(-1).segment));
  }

  /** Empty the segment, so that the next key starts afresh. */
  clear() {
    this.remove(this.#transcript.marksOn(this.current));
  }

  remove(marks) {
    if (marks.length) this.#edit([], marks);
  }

  undo() {
    const edit = this.#undoable.pop();
    if (!edit) return;
    this.#apply({ id: newId(), added: edit.removed, removed: edit.added, undoes: edit.id });
    this.#redoable.push(edit);
    this.#goTo(edit);
  }

  redo() {
    const edit = this.#redoable.pop();
    if (!edit) return;
    this.#undoable.push(this.#apply({ ...edit, id: newId() }));
    this.#goTo(edit);
  }

  /** Return to where an edit was made, as things stood there: a half-built stack goes on. */
  #goTo(edit) {
    const [segment] = this.#transcript.segmentsUnder(edit.added[0] ?? edit.removed[0]);
    if (this.steps.includes(segment)) this.moveTo(this.steps.indexOf(segment));
    this.#stacking = Boolean(edit.stacking);
  }

  #blanksOn(segments) {
    const marks = new Set(segments.flatMap((segment) => this.#transcript.marksOn(segment)));
    return [...marks].filter((mark) => !mark.code_id);
  }

  #edit(added, removed) {
    this.#undoable.push(this.#apply({ id: newId(), added, removed, stacking: this.#stacking }));
    this.#redoable = [];
  }

  #apply(edit) {
    const { id, added, removed, undoes } = edit;
    this.#transcript.change(added, removed);
    this.#outbox.send({ id, added, removed: removed.map((mark) => mark.id), undoes });
    return edit;
  }
}
