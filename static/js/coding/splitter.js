// Choosing the word before which a segment is split.

import { gapsOf } from "./offsets.js";
import { element, wordsOf } from "./painter.js";

export class Splitter {
  #gaps;
  #index;

  /** It begins at the first punctuation, or else in the middle. */
  constructor(segment) {
    this.segment = segment;
    this.#gaps = gapsOf(segment);
    const pause = this.#gaps.findIndex((gap) => gap.pause);
    this.#index = pause < 0 ? (this.#gaps.length - 1) >> 1 : pause;
  }

  /** There is none in a segment of one word. */
  get at() {
    return this.#gaps[this.#index]?.at;
  }

  step(by) {
    if (this.#gaps[this.#index + by]) this.#index += by;
  }

  /** Go to the next punctuation, or else to the edge. */
  leap(by) {
    do this.step(by);
    while (this.#gaps[this.#index + by] && !this.#gaps[this.#index].pause);
  }

  before(offset) {
    this.#index = Math.max(0, this.#gaps.findLastIndex((gap) => gap.at <= offset));
  }

  paint() {
    const { segment, at } = this;
    const first = element("span", "splitting", wordsOf(segment, { start: segment.start, end: at }));
    segment.paragraph.replaceChildren(first, wordsOf(segment, { start: at, end: segment.end }));
  }
}
