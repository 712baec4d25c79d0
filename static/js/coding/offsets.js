// The server counts code points and the browser UTF-16 units. They are converted only here.

export const lengthOf = (text) => [...text].length;

export const slice = (text, start, end) => [...text].slice(Math.max(0, start), Math.max(0, end)).join("");

/** Give the part of a segment that a range covers, without white space at its ends, or null. */
function covered(range, segment) {
  const inside = document.createRange();
  inside.selectNodeContents(segment.paragraph);
  const before = inside.cloneRange();
  if (range.compareBoundaryPoints(Range.START_TO_START, inside) > 0) {
    inside.setStart(range.startContainer, range.startOffset);
  }
  if (range.compareBoundaryPoints(Range.END_TO_END, inside) < 0) {
    inside.setEnd(range.endContainer, range.endOffset);
  }
  const text = inside.toString();
  if (!text.trim()) return null;
  before.setEnd(inside.startContainer, inside.startOffset);
  const start = segment.start + lengthOf(before.toString()) + lengthOf(text) - lengthOf(text.trimStart());
  return { segment, start, end: start + lengthOf(text.trim()) };
}

/** List the selected part of each segment, in reading order. */
export function selectedParts(segments) {
  const selection = getSelection();
  if (selection.isCollapsed) return [];
  // Firefox splits a selection into several ranges around the chips, which cannot be selected.
  const range = selection.getRangeAt(0).cloneRange();
  const last = selection.getRangeAt(selection.rangeCount - 1);
  range.setEnd(last.endContainer, last.endOffset);
  return segments
    .filter((segment) => range.intersectsNode(segment.paragraph))
    .map((segment) => covered(range, segment))
    .filter(Boolean);
}

/** List the places between a segment's words, each with whether punctuation comes before it. */
export function gapsOf({ text, start }) {
  let at = start;
  const words = text.match(/\S+\s*/gu) ?? [];
  return words.slice(0, -1).map((word) => ({ at: (at += lengthOf(word)), pause: /\p{P}\s+$/u.test(word) }));
}
