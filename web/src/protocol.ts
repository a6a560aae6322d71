// What the page and its workers say to each other.

export type Job =
  | { kind: "parse"; rules: string }
  | { kind: "generate"; rules: string; seed: number; size: number }
  | { kind: "solve" | "play"; rules: string; input: string }
  | { kind: "explain"; rules: string; input: string; place: number }
  | { kind: "check"; rules: string; input: string; output: string }
  | { kind: "stress"; rules: string; script: string; seed: number; seconds: number };

/** A message as the program prints it. Its line and its column count from 1, and the column counts characters. */
export interface Problem {
  text: string;
  place?: { file: string; line: number; column: number } | null;
}

export interface Solved {
  answer: string | null;
  method: { name: string; reason: string; positions: number | null } | null;
}

export type News = { positions: number } | { runs: number } | { solved: Solved };

export type Outcome = { text: string } | { problem: Problem };

/** A worker is spent once its engine has failed, or holds much memory, which it could not give back. */
export type Reply = { news: News } | { outcome: Outcome; isSpent: boolean };
