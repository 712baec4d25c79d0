// Edits that the server does not have yet, kept in the browser so that they outlive their tab.
// They hold offsets, codes and the coder's notes, and none of the transcript's words.

const prefixOf = (coding) => `recount ${coding} `;

/** A browser may refuse storage. Edits then wait in the tab alone, which asks before it closes. */
export function safely(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function stashed(coding) {
  const entries = safely(() => Object.entries(localStorage).filter(([key]) => key.startsWith(prefixOf(coding))));
  const edits = (entries ?? []).map(([, value]) => JSON.parse(value));
  return edits.sort((a, b) => a.made - b.made || a.revision - b.revision);
}

export const stash = (coding, edit) => safely(() => localStorage.setItem(prefixOf(coding) + edit.id, JSON.stringify(edit)));

export const unstash = (coding, edit) => safely(() => localStorage.removeItem(prefixOf(coding) + edit.id));
