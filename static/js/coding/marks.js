// A mark is a tag if it has a code, a cut if it has `joins`, a note if it has text, or else a blank.

export const isCut = (mark) => "joins" in mark;
export const isNote = (mark) => "text" in mark;
export const decides = (mark) => !isCut(mark) && !isNote(mark);

export const overlaps = (one, other) => one.start < other.end && other.start < one.end;
export const fills = (mark, segment) => mark.start === segment.start && mark.end === segment.end;

/** Make a UUID. `crypto.randomUUID` is missing on pages served over plain HTTP. */
export function newId() {
  const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
  return hex.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export const markOn = ({ turn, start, end }, fields) => ({
  ...fields,
  id: newId(),
  turn_id: turn.id,
  turn_revision: turn.revision,
  start,
  end,
});
