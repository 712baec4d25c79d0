// Where the coder is, among the segments that can be coded and then the ratings.

export class Cursor {
  #transcript;
  #ratings;
  #roles;
  #listed;
  #doubted;
  index = 0;

  constructor(transcript, ratings) {
    this.#transcript = transcript;
    this.#ratings = ratings;
    this.#roles = new Set(transcript.data.codes.map((code) => code.speaker));
    this.relist();
  }

  /** There is none once the cursor has passed the last step. */
  get current() {
    return this.steps[this.index];
  }

  get segment() {
    return this.segments[this.index];
  }

  /** A turn and an offset. Past the segments the turn is 0, and the offset counts ratings. */
  get place() {
    const { segment } = this;
    return { turn_id: segment?.turn.id ?? 0, start: segment?.start ?? this.index - this.segments.length, turn_revision: segment?.turn.revision };
  }

  set place({ turn_id, start }) {
    if (turn_id) this.goTo(this.#transcript.segmentAt(turn_id, start));
    else this.moveTo(this.segments.length + start);
  }

  /** Take up any new cuts, and stay on the same words. */
  relist() {
    if (this.#listed === this.#transcript.segments) return;
    const place = this.#listed && this.place;
    this.#listed = this.#transcript.segments;
    this.segments = this.#listed.filter((segment) => this.#roles.has(segment.turn.role));
    this.steps = [...this.segments, ...this.#ratings.steps];
    if (place) this.place = place;
  }

  moveTo(index) {
    this.index = Math.max(0, Math.min(index, this.steps.length));
  }

  goTo(step) {
    const index = this.steps.indexOf(step);
    if (index >= 0) this.index = index;
  }

  /** Go on to a step that is not decided, round from the top if need be, or else to the end. */
  toOpen(from = this.index + 1) {
    const open = (step) => !step.decided;
    const index = this.steps.findIndex((step, at) => at >= from && open(step));
    this.index = index >= 0 ? index : this.steps.findIndex(open);
    if (this.index < 0) this.index = this.steps.length;
  }

  /** Go to the open segment that the model is least sure of; if just there, to the next such. */
  toLeastCertain() {
    const open = this.segments.filter((segment) => !segment.decided && segment.suggestion);
    open.sort((a, b) => a.certainty - b.certainty);
    const next = this.#doubted === this.current ? open.indexOf(this.#doubted) + 1 : 0;
    this.#doubted = open[next % open.length];
    this.goTo(this.#doubted);
    return open.length > 0;
  }
}
