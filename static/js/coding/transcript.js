// A transcript's segments and marks, and how they are painted. A mark with no code is a blank.

import { lengthOf, slice } from "./offsets.js";

const element = (name, className, textContent = "") =>
  Object.assign(document.createElement(name), { className, textContent });

const overlaps = (mark, segment) => mark.start < segment.end && segment.start < mark.end;

export const fills = (mark, segment) => mark.start === segment.start && mark.end === segment.end;

export class Transcript {
  #marksByTurn = new Map();
  #segmentsByTurn = new Map();
  #counts = new Map();

  constructor({ editable }) {
    this.editable = editable;
    this.data = JSON.parse(document.getElementById("coding-data").textContent);
    this.codes = new Map(this.data.codes.map((code) => [code.id, code]));
    this.segments = [];
    for (const turn of document.querySelectorAll(".turn")) {
      const own = [...turn.querySelectorAll(".segment")].map((row) => this.#segment(turn, row));
      this.#segmentsByTurn.set(Number(turn.dataset.turn), own);
      this.#marksByTurn.set(Number(turn.dataset.turn), []);
      this.segments.push(...own);
    }
    this.data.marks.forEach((mark) => this.#put(mark));
    this.#paint(this.segments);
  }

  #segment(turn, row) {
    const paragraph = row.firstElementChild;
    const start = Number(row.dataset.start);
    return {
      row,
      paragraph,
      chips: row.appendChild(element("div", "chips")),
      turnId: Number(turn.dataset.turn),
      role: turn.dataset.role,
      text: paragraph.textContent,
      start,
      end: start + lengthOf(paragraph.textContent),
      suggestion: row.dataset.suggestion?.split(" ").filter(Boolean).map(Number),
    };
  }

  marksOn(segment) {
    return this.#marksByTurn.get(segment.turnId).filter((mark) => overlaps(mark, segment));
  }

  segmentsUnder(mark) {
    return this.#segmentsByTurn.get(mark.turn_id).filter((segment) => overlaps(mark, segment));
  }

  change(added, removed) {
    for (const mark of removed) {
      this.#marksByTurn.set(mark.turn_id, this.#marksByTurn.get(mark.turn_id).filter(({ id }) => id !== mark.id));
      this.#count(mark, -1);
    }
    added.forEach((mark) => this.#put(mark));
    this.#paint(new Set([...added, ...removed].flatMap((mark) => this.segmentsUnder(mark))));
  }

  #put(mark) {
    this.#marksByTurn.get(mark.turn_id).push(mark);
    this.#count(mark, 1);
  }

  #count(mark, step) {
    this.#counts.set(mark.code_id, (this.#counts.get(mark.code_id) ?? 0) + step);
  }

  #paint(segments) {
    for (const segment of segments) {
      const marks = this.marksOn(segment);
      segment.decided = marks.length > 0;
      const beginning = marks.filter((mark) => mark.start >= segment.start || this.segmentsUnder(mark)[0] === segment);
      segment.chips.replaceChildren(
        ...beginning.map((mark) => this.#chip(mark, segment)),
        ...(this.editable && segment.decided ? [] : this.#suggested(segment)),
      );
      this.#highlight(segment, marks.filter((mark) => mark.code_id && !fills(mark, segment)));
    }
    for (const button of document.querySelectorAll("[data-code]")) {
      button.querySelector(".count").textContent = this.#counts.get(Number(button.dataset.code)) || "";
    }
  }

  #look(codeId) {
    return this.codes.get(codeId) ?? { colour: "grey", label: "nothing" };
  }

  #chip(mark, segment) {
    const { colour, label } = this.#look(mark.code_id);
    const chip = element(this.editable ? "button" : "span", `chip hue-${colour}`, label);
    if (this.editable) Object.assign(chip, { title: "Remove", tabIndex: -1, mark });
    if (!fills(mark, segment)) {
      chip.append(" ", element("q", "", slice(segment.text, mark.start - segment.start, mark.end - segment.start)));
    }
    return chip;
  }

  #suggested({ suggestion }) {
    const ids = suggestion?.length === 0 ? [null] : (suggestion ?? []);
    return ids.map((id) => this.#look(id)).map(({ colour, label }) => element("span", `chip suggested hue-${colour}`, label));
  }

  /** Colour the words of tags that are not simply the whole segment. The shortest is on top. */
  #highlight(segment, spans) {
    if (!spans.length && !segment.paragraph.firstElementChild) return;
    const inside = spans.flatMap(({ start, end }) => [start, end]).filter((at) => segment.start < at && at < segment.end);
    const edges = [...new Set([segment.start, ...inside, segment.end])].sort((a, b) => a - b);
    spans.sort((a, b) => a.end - a.start - (b.end - b.start));
    const pieces = edges.slice(1).map((end, index) => {
      const start = edges[index];
      const text = slice(segment.text, start - segment.start, end - segment.start);
      const top = spans.find((mark) => overlaps(mark, { start, end }));
      return top ? element("mark", `hue-${this.#look(top.code_id).colour}`, text) : text;
    });
    segment.paragraph.replaceChildren(...pieces);
  }
}
