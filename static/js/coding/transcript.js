// A transcript's turns, the segments that this coding cuts them into, and the marks on them.

import { decides, isCut, overlaps } from "./marks.js";
import { lengthOf, slice } from "./offsets.js";
import { element, Painter } from "./painter.js";

function segmentIn(turn, row, start) {
  const paragraph = row.firstElementChild;
  const text = paragraph.textContent;
  const { suggestion, certainty } = row.dataset;
  return {
    turn,
    row,
    paragraph,
    chips: row.appendChild(element("div", "chips")),
    text,
    start,
    end: start + lengthOf(text),
    suggestion: suggestion?.split(" ").filter(Boolean).map(Number),
    certainty: certainty && Number(certainty),
  };
}

function turnIn(node) {
  const { turn: id, role, revision = 1 } = node.dataset;
  const body = node.lastElementChild;
  const turn = { id: Number(id), role, revision: Number(revision), body, text: body.textContent, marks: [] };
  const rows = [...body.children].filter((row) => row.className === "segment");
  turn.segments = turn.proposed = rows.map((row) => segmentIn(turn, row, Number(row.dataset.start)));
  return turn;
}

/** Give the turn id and offset that a link to this page names, if it names any. */
export function linkedPlace() {
  const [, turnId, start = 0] = /^#turn-(\d+)(?:-(\d+))?$/.exec(location.hash) ?? [];
  return turnId && [Number(turnId), Number(start)];
}

export class Transcript {
  #turns = new Map();
  #counts = new Map();
  #counters = new Map();

  constructor({ editable }) {
    this.data = JSON.parse(document.getElementById("coding-data").textContent);
    this.painter = new Painter(this.data.codes, editable);
    for (const turn of [...document.querySelectorAll(".turn")].map(turnIn)) this.#turns.set(turn.id, turn);
    for (const button of document.querySelectorAll("[data-code]")) {
      this.#counters.set(Number(button.dataset.code), button.querySelector(".count"));
    }
    this.#list();
    this.change(this.data.marks, []);
    this.segments.filter((segment) => segment.suggestion && !segment.decided).forEach((segment) => this.paint(segment));
  }

  get marks() {
    return [...this.#turns.values()].flatMap((turn) => turn.marks);
  }

  turn(id) {
    return this.#turns.get(id);
  }

  /** The segment that holds an offset, or else the last before it. */
  segmentAt(turnId, at) {
    return this.turn(turnId)?.segments.findLast((segment) => segment.start <= at);
  }

  marksOn(span) {
    return span.turn.marks.filter((mark) => !isCut(mark) && overlaps(mark, span));
  }

  change(added, removed) {
    for (const { id, turn_id } of [...removed, ...added]) {
      const { marks } = this.turn(turn_id);
      const index = marks.findIndex((mark) => mark.id === id);
      if (index >= 0) this.#count(marks.splice(index, 1)[0], -1);
    }
    for (const mark of added) {
      this.turn(mark.turn_id).marks.push(mark);
      this.#count(mark, 1);
    }
    const changed = [...added, ...removed];
    const recut = [...new Set(changed.filter(isCut).map((cut) => this.turn(cut.turn_id)))];
    recut.forEach((turn) => this.#recut(turn));
    if (recut.length) this.#list();
    const under = changed.flatMap((mark) => this.#segmentsUnder(mark));
    new Set([...under, ...recut.flatMap((turn) => turn.segments)]).forEach((segment) => this.paint(segment));
  }

  paint(segment) {
    const marks = this.marksOn(segment);
    segment.decided = marks.some(decides);
    const begun = marks.filter((mark) => mark.start >= segment.start || this.#segmentsUnder(mark)[0] === segment);
    this.painter.paint(segment, marks, begun);
  }

  #segmentsUnder(mark) {
    return this.turn(mark.turn_id).segments.filter((segment) => overlaps(mark, segment));
  }

  #list() {
    this.segments = [...this.#turns.values()].flatMap((turn) => turn.segments);
  }

  /** A segment that is not as it was proposed has no suggestion: the model has not seen it. */
  #recut(turn) {
    if (!turn.proposed.length) return;
    const starts = new Set(turn.proposed.map((segment) => segment.start));
    const cuts = turn.marks.filter(isCut);
    cuts.filter((cut) => cut.joins).forEach((cut) => starts.delete(cut.start));
    cuts.filter((cut) => !cut.joins).forEach((cut) => starts.add(cut.start));
    const edges = [...new Set([0, ...starts, lengthOf(turn.text)])].sort((a, b) => a - b);
    const known = [...turn.proposed, ...turn.segments];
    turn.segments = edges.slice(1).map((stop, index) => {
      const start = edges[index];
      const text = slice(turn.text, start, stop).trimEnd();
      const same = known.find((segment) => segment.start === start && segment.text === text);
      if (same) return same;
      const row = element("div", "segment");
      row.append(element("p", "", text));
      return segmentIn(turn, row, start);
    });
    turn.body.replaceChildren(...turn.segments.map((segment) => segment.row));
  }

  #count({ code_id }, step) {
    this.#counts.set(code_id, (this.#counts.get(code_id) ?? 0) + step);
    if (this.#counters.has(code_id)) this.#counters.get(code_id).textContent = this.#counts.get(code_id) || "";
  }
}
