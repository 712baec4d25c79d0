// In a consensus: what each coder had, beside each segment and rating.

import { element, wordsOf } from "./painter.js";

const KEYS = ["←", "→", "⇧←", "⇧→"];

export class Sides {
  #transcript;
  #ratings;
  #listed;

  constructor(transcript, ratings) {
    this.#transcript = transcript;
    const { stretches, ratings: rated } = transcript.data.sides;
    this.stretches = stretches.map((stretch) => ({ ...stretch, turn: transcript.turn(stretch.turn_id) }));
    this.#ratings = rated;
    for (const step of ratings.steps.filter(({ rating }) => rated[rating])) {
      step.row.lastElementChild.before(this.#node(rated[step.rating], (value) => [element("b", "", value ?? "–")]));
    }
  }

  /** Count the disputes, and those that are settled. */
  get progress() {
    const disputes = this.stretches.filter((stretch) => !stretch.agreed);
    return [disputes.filter((stretch) => this.#segmentOf(stretch).decided).length, disputes.length];
  }

  /** Give a step's versions and, unless it is a rating, the stretch that they are of. */
  of({ rating, turn, start, end }) {
    if (rating) return { versions: this.#ratings[rating] ?? [] };
    const stretch = this.stretches.findLast((one) => one.turn === turn && one.start <= start);
    return end <= stretch.end ? { stretch, versions: stretch.versions } : {}; // Or it has been merged.
  }

  /** Put each stretch's versions into the row where it begins, which a cut can change. */
  paint() {
    if (this.#listed === this.#transcript.segments) return;
    this.#listed = this.#transcript.segments;
    for (const stretch of this.stretches) {
      const segment = this.#segmentOf(stretch);
      stretch.node ??= this.#node(stretch.versions, (tags) => this.#chips(stretch, tags), stretch.agreed);
      segment.chips.before(stretch.node);
    }
  }

  #segmentOf({ turn, start }) {
    return this.#transcript.segmentAt(turn.id, start);
  }

  #chips(stretch, tags) {
    const { painter } = this.#transcript;
    const chips = tags.map(([start, end, codeId]) => {
      const chip = painter.chip(codeId);
      const words = wordsOf({ text: stretch.turn.text, start: 0 }, { start, end });
      if (start !== stretch.start || end !== stretch.end) chip.append(" ", element("q", "", words));
      return Object.assign(chip, { title: words });
    });
    return chips.length ? chips : [painter.chip(null)];
  }

  #node(versions, show, agreed = versions.every((version) => version.is === versions[0].is)) {
    const node = element("div", `sides ${agreed ? "agreed" : "disputed"}`);
    versions.forEach((version, index) => {
      const button = Object.assign(element("button", "side"), { tabIndex: -1, side: index });
      button.append(element("small", "", version.by), element("kbd", "", KEYS[index] ?? ""), ...show(version.is));
      node.append(button);
    });
    return node;
  }
}
