/** A conversation with the model about some items, as the audit record keeps it. */
export interface Exchange {
  items: string[];
  system: string;
  /** The user's message, in the parts that different questions share. */
  parts: string[];
  /** What was retrieved for it, best first. */
  passages: { id: string; citation: string; score: number }[];
  temperature: number;
  attempts: Attempt[];
  /** It took place in an earlier run, and cost this one nothing. */
  reused?: true;
}

export interface Attempt {
  /** The endpoint's failures before it answered. */
  retries: string[];
  reply?: string;
  /** What was wrong with the reply, as the model was told. */
  problem?: string;
  tokens: { input: number; output: number };
  milliseconds: number;
}
