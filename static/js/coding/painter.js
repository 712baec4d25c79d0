// How a segment's marks and suggestion look.

import { fills, isNote, overlaps } from "./marks.js";
import { slice } from "./offsets.js";

export const element = (name, className, textContent = "") =>
  Object.assign(document.createElement(name), { className, textContent });

export const wordsOf = ({ text, start }, span) => slice(text, span.start - start, span.end - start);

export class Painter {
  #codes;
  #editable;

  constructor(codes, editable) {
    this.#codes = new Map(codes.map((code) => [code.id, code]));
    this.#editable = editable;
  }

  /** `begun` are those of the marks that begin in this segment, and get their chips there. */
  paint(segment, marks, begun) {
    segment.chips.replaceChildren(
      ...begun.filter((mark) => !isNote(mark)).map((mark) => this.#markChip(mark, segment)),
      ...(this.#editable && segment.decided ? [] : this.#suggested(segment)),
      ...begun.filter(isNote).map((note) => this.#note(note)),
    );
    this.#highlight(segment, marks.filter((mark) => mark.code_id && !fills(mark, segment)));
  }

  chip(codeId, name = "span", className = "") {
    const { colour, label } = this.#look(codeId);
    return element(name, `chip hue-${colour} ${className}`, label);
  }

  #look(codeId) {
    return this.#codes.get(codeId) ?? { colour: "grey", label: "nothing" };
  }

  #markChip(mark, segment) {
    const chip = this.chip(mark.code_id, this.#editable ? "button" : "span");
    if (this.#editable) Object.assign(chip, { title: "Remove", tabIndex: -1, mark });
    if (!fills(mark, segment)) chip.append(" ", element("q", "", wordsOf(segment, mark)));
    return chip;
  }

  #note({ text, flagged }) {
    return element("span", `remark ${flagged ? "warn" : ""}`, flagged ? `⚑ ${text || "Flagged"}` : text);
  }

  #suggested({ suggestion }) {
    const ids = suggestion?.length === 0 ? [null] : (suggestion ?? []);
    return ids.map((id) => this.chip(id, "span", "suggested"));
  }

  /** Colour the words of tags that are not simply the whole segment. The shortest is on top. */
  #highlight(segment, spans) {
    if (!spans.length && !segment.paragraph.firstElementChild) return;
    const inside = spans.flatMap(({ start, end }) => [start, end]).filter((at) => segment.start < at && at < segment.end);
    const edges = [...new Set([segment.start, ...inside, segment.end])].sort((a, b) => a - b);
    spans.sort((a, b) => a.end - a.start - (b.end - b.start));
    const pieces = edges.slice(1).map((end, index) => {
      const piece = { start: edges[index], end };
      const top = spans.find((mark) => overlaps(mark, piece));
      const text = wordsOf(segment, piece);
      return top ? element("mark", `hue-${this.#look(top.code_id).colour}`, text) : text;
    });
    segment.paragraph.replaceChildren(...pieces);
  }
}
