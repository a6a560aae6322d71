// What the reader has written, in a link or in the browser's storage.

export interface Draft {
  rules: string;
  input: string;
  script: string;
}

const STORED = "bestplay draft";
/** Browsers refuse a much longer address. */
const LONGEST_LINK = 1_000_000;

function read(text: string): Draft | null {
  const fields = new URLSearchParams(text);
  const rules = fields.get("rules");
  return rules === null ? null : { rules, input: fields.get("input") ?? "", script: fields.get("script") ?? "" };
}

function written(draft: Draft): string {
  return String(new URLSearchParams(Object.entries(draft).filter(([name, text]) => name === "rules" || text !== "")));
}

export function linkedDraft(): Draft | null {
  return read(location.hash.slice(1));
}

/** Null if it would be too long. */
export function linkTo(draft: Draft): string | null {
  const link = `${location.href.split("#")[0]}#${written(draft)}`;
  return link.length > LONGEST_LINK ? null : link;
}

export function storedDraft(): Draft | null {
  try {
    return read(localStorage.getItem(STORED) ?? "");
  } catch {
    return null;
  }
}

/** Says what could not be kept, if anything. */
export function store(draft: Draft): string | null {
  for (const [kept, lost] of [[draft, null], [{ ...draft, input: "" }, "The input is too large to be kept over a reload."]] as const) {
    try {
      localStorage.setItem(STORED, written(kept));
      return lost;
    } catch {
      // The storage is full, or closed.
    }
  }
  return "This browser keeps no draft.";
}
