/** What the page shows of one student. Its script reads this, so it imports nothing. */
export interface Detail {
  heading: string;
  notes: string[];
  files: { path: string; lines: string[] }[];
  items: {
    heading: string;
    standing: 'full' | 'short' | 'pending';
    /** For staff: the verdict's reason, flags and overrides. */
    remarks: string[];
    feedback: string;
    evidence: { file: string; line: number; lastLine: number }[];
    passages: string[];
    /** Names of blocks, which the page holds once each. */
    prompt: string[];
    replies: string[];
  }[];
}
