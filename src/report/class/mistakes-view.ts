/** The class's mistakes, as the page is given them. The browser's code reads this file too. */

/** How many submissions failed a case. */
export interface CaseCount {
  item: string;
  name: string;
  count: number;
}

export interface MistakeGroup {
  kind: 'behaviour' | 'fault' | 'slip';
  /** No other group of its kind has it. */
  id: string;
  title: string;
  /** The most typical first, each with the item that shows the mistake. */
  members: { name: string; item?: string }[];
  cases: CaseCount[];
  /** Only a behaviour can have any. */
  notes: string[];
}

export interface MistakesView {
  /** The largest first. */
  groups: MistakeGroup[];
  /** Each with the number of submissions that ran it. */
  cases: (CaseCount & { of: number })[];
  /** The rubric's notes that nobody in this run gets. */
  unused: { like: string; say: string; isUntried: boolean }[];
  /** The items whose notes students cannot read at once. */
  hidden: string[];
  /** Those that come from a file which other assignments share. */
  shared: string[];
}
