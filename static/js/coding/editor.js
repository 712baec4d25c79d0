// What a coder can do to a coding. Each action paints at once, and is one step to undo.

import { decides, fills, isCut, isNote, markOn, newId, overlaps } from "./marks.js";
import { lengthOf } from "./offsets.js";
import { wordsOf } from "./painter.js";

const tagOn = (span, codeId, origin = "typed") => markOn(span, { code_id: codeId, origin });
const cutAt = (turn, at, joins) => markOn({ turn, start: at, end: at }, { joins });
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

export class Editor {
  #transcript;
  #ratings;
  #cursor;
  #outbox;
  #undoable;
  #redoable = [];
  /** The segment on which the coder has stacked a tag, for as long as they stay on it. */
  #stacking;

  constructor(transcript, ratings, cursor, outbox) {
    this.#transcript = transcript;
    this.#ratings = ratings;
    this.#cursor = cursor;
    this.#outbox = outbox;
    this.#undoable = transcript.data.undoable;
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  get stacking() {
    return Boolean(this.#stacking);
  }

  set stacking(on) {
    this.#stacking = on ? this.#cursor.current : undefined;
  }

  /** Call after every action, so that a stack ends when the cursor leaves it. */
  settle() {
    if (this.#stacking !== this.#cursor.current) this.#stacking = undefined;
  }

  /** Show the coding as the server has it. */
  replace({ marks, ratings, undoable }) {
    this.#transcript.change(marks, this.#transcript.marks);
    this.#ratings.replace(ratings);
    this.#cursor.relist();
    [this.#undoable, this.#redoable] = [undoable, []];
  }

  /** In a consensus, only what is disputed needs the coder. */
  advance() {
    if (this.#transcript.data.sides) this.#cursor.toOpen();
    else this.#cursor.moveTo(this.#cursor.index + 1);
  }

  /** Give the segment this code instead of what it had, or on top of a stack just begun. */
  tag(codeId) {
    const { segment } = this.#cursor;
    const within = (mark) => segment.start <= mark.start && mark.end <= segment.end;
    // Tags on selected words outlast a code's key, but not "nothing", nor a consensus.
    const sweeps = !codeId || this.#transcript.data.sides;
    const replaced = this.#decisionsOn(segment).filter((mark) => !mark.code_id || (sweeps ? within(mark) : fills(mark, segment)));
    this.#edit([tagOn(segment, codeId)], this.#stacking && codeId ? [] : replaced);
    this.advance();
  }

  stack(codeId) {
    const { segment } = this.#cursor;
    this.#edit([tagOn(segment, codeId)], this.#blanksOn(segment));
    this.#stacking = segment;
  }

  /** Take the suggestion and move on. On `stay`, further details can be stacked on top of it. */
  accept(stay) {
    const { segment } = this.#cursor;
    if (!segment.decided) {
      const codeIds = segment.suggestion.length ? segment.suggestion : [null];
      this.#edit(codeIds.map((codeId) => tagOn(segment, codeId, "accepted")), []);
    }
    if (!stay) this.advance();
    else if (!this.#blanksOn(segment).length) this.#stacking = segment;
  }

  tagSpan(parts, codeId) {
    const span = { turn: parts[0].segment.turn, start: parts[0].start, end: parts.at(-1).end };
    this.#edit([tagOn(span, codeId)], this.#blanksOn(span));
    this.#cursor.goTo(parts.at(-1).segment);
  }

  /** Put one coder's tags, as `[start, end, code id]`, in the place of all on a span. */
  adopt(span, tags) {
    const added = tags.map(([start, end, codeId]) => tagOn({ turn: span.turn, start, end }, codeId, "chosen"));
    this.#edit(added.length ? added : [tagOn(span, null, "chosen")], this.#decisionsOn(span));
    this.advance();
  }

  rate(value) {
    const { rating, value: before } = this.#cursor.current;
    if (value !== before) this.#edit([], [], { [rating]: [before, value] });
    if (value !== null) this.advance();
  }

  /** Empty the segment, so that the next key starts afresh. */
  clear() {
    if (this.#cursor.segment) this.remove(this.#decisionsOn(this.#cursor.segment));
    else this.rate(null);
  }

  remove(marks) {
    if (marks.length) this.#edit([], marks);
  }

  /** Cut the segment before a word. Its tags stay on the first part, and the open part is next. */
  split(at) {
    const { segment } = this.#cursor;
    const { turn, start, decided } = segment;
    const first = { turn, start, end: start + lengthOf(wordsOf(segment, { start, end: at }).trimEnd()) };
    const whole = this.#decisionsOn(segment).filter((mark) => fills(mark, segment));
    const proposed = turn.proposed.some((other) => other.start === at);
    const added = [...(proposed ? [] : [cutAt(turn, at, false)]), ...whole.map((mark) => markOn(first, mark))];
    this.#edit(added, [...this.#cutsAt(turn, at), ...whole]);
    if (decided) this.#cursor.moveTo(this.#cursor.index + 1);
  }

  /** Join the segment with the next of its turn. Both keep their tags. */
  merge(next) {
    const { segment } = this.#cursor;
    const { turn, start } = segment;
    const whole = [segment, next].flatMap((part) => this.#decisionsOn(part).filter((mark) => fills(mark, part)));
    const kept = whole.some((mark) => mark.code_id) ? whole.filter((mark) => mark.code_id) : whole.slice(1, 2);
    const proposed = turn.proposed.some((other) => other.start === next.start);
    const added = kept.map((mark) => markOn({ turn, start, end: next.end }, mark));
    this.#edit([...(proposed ? [cutAt(turn, next.start, true)] : []), ...added], [...this.#cutsAt(turn, next.start), ...whole]);
  }

  noteOn(segment) {
    const note = this.#transcript.marksOn(segment).findLast(isNote);
    return { notes: note ? [note] : [], text: note?.text ?? "", flagged: note?.flagged ?? false };
  }

  annotate(segment, change) {
    const { notes, ...before } = this.noteOn(segment);
    const { text, flagged } = { ...before, ...change };
    if (text === before.text && flagged === before.flagged) return;
    this.#edit(text || flagged ? [markOn(segment, { text, flagged })] : [], notes);
  }

  undo() {
    const edit = this.#undoable.pop();
    if (!edit) return;
    const ratings = mapValues(edit.ratings, (values) => values.toReversed());
    this.#apply({ id: newId(), added: edit.removed, removed: edit.added, ratings, undoes: edit.id });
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
  #goTo({ added, removed, ratings, stacking }) {
    const mark = added[0] ?? removed[0];
    if (mark) this.#cursor.place = { turn_id: mark.turn_id, start: mark.start - isCut(mark) };
    else this.#cursor.goTo(this.#ratings.step(Object.keys(ratings)[0]));
    this.stacking = stacking;
  }

  #decisionsOn(span) {
    return this.#transcript.marksOn(span).filter(decides);
  }

  #blanksOn(span) {
    return this.#decisionsOn(span).filter((mark) => !mark.code_id);
  }

  #cutsAt(turn, at) {
    return turn.marks.filter((mark) => isCut(mark) && mark.start === at);
  }

  #edit(added, removed, ratings = {}) {
    this.#undoable.push(this.#apply({ id: newId(), added, removed, ratings, stacking: this.stacking }));
    this.#redoable = [];
  }

  #apply(edit) {
    const { id, added, removed, undoes } = edit;
    const ratings = mapValues(edit.ratings, ([, after]) => after);
    this.#transcript.change(added, removed);
    Object.entries(ratings).forEach(([rating, value]) => this.#ratings.set(rating, value));
    this.#cursor.relist();
    const near = added.flatMap((mark) => this.#transcript.turn(mark.turn_id).marks.filter((other) => overlaps(mark, other)));
    const ids = (marks) => [...new Set(marks)].map((mark) => mark.id);
    this.#outbox.send({ id, added, removed: ids(removed), beside: ids(near.filter((mark) => !added.includes(mark))), ratings, undoes });
    return edit;
  }
}
