// Which key means what. Letters and digits belong to the codebook, so the rest is punctuation
// that English, German and Czech keyboards all have, taken by what it types.

const PLAIN = {
  ArrowDown: "down", ArrowUp: "up", ArrowLeft: "left", ArrowRight: "right", Home: "first", End: "last",
  Enter: "accept", Backspace: "clear", Delete: "clear", Escape: "cancel", " ": "open",
  ",": "split", ".": "merge", "-": "note", _: "flag", "?": "help",
};

/** Give the name of a key's action and, for the action `code`, the letter or digit. */
export function meaningOf({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  const letter = key.toLowerCase();
  if (altKey) return {};
  if (ctrlKey || metaKey) {
    const plain = { z: "undo", y: "redo", enter: "finish" };
    return { name: (shiftKey ? { z: "redo", enter: "skip" } : plain)[letter] };
  }
  // Digits go by the key's place, since Shift and Czech keyboards change what it types.
  const typed = /^Digit(\d)$/.exec(code)?.[1] ?? letter;
  if (/^[\da-z]$/.test(typed)) return { name: "code", key: typed };
  return { name: key === " " && shiftKey ? "doubtful" : PLAIN[key] };
}
