// The server counts code points and the browser UTF-16 units. They are converted only here.

export const lengthOf = (text) => [...text].length;

export const slice = (text, start, end) => [...text].slice(Math.max(0, start), Math.max(0, end)).join("");

/** Give the part of a segment that a range covers, in whole words, or null. */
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
  const from = before.toString().length + text.length - text.trimStart().length;
  const to = from + text.trim().length;
  const first = from - (/[\p{L}\p{N}\p{M}]*$/u.exec(segment.text.slice(0, from + 1))[0].length || 1) + 1;
  const last = to + (/^[\p{L}\p{N}\p{M}]*/u.exec(segment.text.slice(to - 1))[0].length || 1) - 1;
  if (to - from < 3 && last - first > to - from) return null; // A click with a slip of the hand.
  const start = segment.start + lengthOf(segment.text.slice(0, first));
  return { segment, start, end: start + lengthOf(segment.text.slice(first, last)) };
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
