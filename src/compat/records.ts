/** Releases 0.1 and 0.2 stored sentences where a record now holds data. This recovers what can be told from them. */
import picomatch from 'picomatch';
import { type Assignment, type Item, itemsOf, programsOf } from '../assignment/assignment.js';
import { type Block, type Finding, prose } from '../core/finding.js';
import type { Flag } from '../core/record.js';
import { graded } from '../pipeline/reuse.js';
import { goalOf } from '../policy/repair.js';
import type { Audit } from '../report/audit.js';
import { selectAnswerFile } from '../submission/answer-file.js';

type Sources = readonly [path: string, text: string][];

export const saysCapped = (output: string): boolean => /^(<p>)?You have used your /.test(output);

export async function upgraded(audit: Audit, sources: Sources, assignment?: Assignment): Promise<Audit> {
  if (audit.holds_data) return audit;
  const items = assignment ? itemsOf(assignment) : [];
  const files = new Map<string, string[]>();
  for (const item of items) files.set(item.id, await filesOf(item, items, sources));

  function withWords<Entry extends Finding & { feedback: Block[] }>(entry: Entry): Entry {
    const { id, feedback: blocks } = entry;
    // Release 0.1 stored an unmet `requires` as if it had been found.
    const byPolicy = blocks[0]?.text.startsWith('This item counts only once you earn') && {
      key: '',
      definition: undefined,
    };
    return {
      ...entry,
      ...byPolicy,
      files: files.get(id),
      notices: blocks.length > 0 ? [{ kind: 'worded', blocks }] : [],
    };
  }
  // It also mixed its flags with other reasons to look.
  const isOwnFlag = ({ reason }: Flag) =>
    !audit.findings.some(({ review }) => review === reason) && !/^The override .* has lapsed/s.test(reason);
  return {
    ...audit,
    holds_data: true,
    findings: audit.findings.map(withWords),
    set_aside: audit.set_aside?.map(withWords),
    notices: audit.notes.map((note) => ({ kind: 'worded', blocks: [prose(note)] })),
    flags: (audit.flags ?? audit.review.filter(isOwnFlag)).map((flag) => {
      const [, file = '', line] = /^Text at (.*?):(\d+) /.exec(flag.reason) ?? [];
      return sources.some(([path]) => path === file) ? { ...flag, at: { file, line: Number(line) } } : flag;
    }),
    history: audit.history ?? { attempts: [], days_late: audit.lateness?.days },
    proposals: assignment && proposalsIn(audit, assignment),
  };
}

/** Which files an item read was not stored, so they are picked out again. */
async function filesOf({ reads: [wanted] }: Item, items: readonly Item[], sources: Sources): Promise<string[]> {
  const paths = sources.map(([path]) => path);
  if (typeof wanted !== 'string') {
    const code = paths.filter((path) => !/\.(txt|md|rmd|qmd|pdf|docx)$/i.test(path));
    const named = paths.filter((path) => picomatch.isMatch(path, wanted?.files ?? [], { nocase: true }));
    return named.length > 0 ? named : code;
  }
  const files = sources.map(([path, text]) => {
    const read = async () => Buffer.from(text);
    return { path, read, readOriginal: read, hash: async () => '' };
  });
  const upload = { files, folders: [], notices: [], isLoneFile: files.length === 1 };
  const all = items.flatMap(({ reads }) => reads).filter((each) => typeof each === 'string');
  return [...(await selectAnswerFile(upload, wanted, all)).files.keys()];
}

/** A record kept only what had come of the model's proposals. That is enough not to ask again. */
function proposalsIn({ findings, set_aside = [], repairs = [] }: Audit, assignment: Assignment): Finding[] {
  const proposal = (id = '', definition: string | undefined, input?: string): Finding => {
    const inputs = input === undefined ? [] : [Buffer.from(input, 'latin1').toString()];
    const judgment = {
      verdict: '',
      reason: JSON.stringify({ inputs, repairs: [] }),
      advice: '',
      evidence: [],
      passages: [],
    };
    return { id, key: '', definition, state: 'graded', fraction: 0, judgment };
  };
  const probes = itemsOf(assignment).flatMap((item) => ('asksModel' in item && item.asksModel ? item.id : []));
  const searches = assignment.repair?.model ? repairs.filter(({ outcome }) => outcome !== 'pending') : [];
  return [
    ...graded([...set_aside, ...findings]).flatMap(({ id, definition, counterexample }) =>
      probes.includes(id) && definition ? proposal(id, definition, counterexample) : [],
    ),
    ...programsOf(assignment).flatMap((program) =>
      searches.map(({ definition }) => proposal(goalOf(assignment, program)[0]?.id, definition)),
    ),
  ];
}
