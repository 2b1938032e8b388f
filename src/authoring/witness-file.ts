/** All that grading may ask of the solution, for a zip that does not hold it. */
import type { Assignment } from '../assignment/assignment.js';
import { WITNESS_FILE, type Witness } from '../assignment/witness.js';
import { furtherCaseInquiries } from '../checks/further-cases.js';
import { inquiriesOf } from '../checks/witness.js';
import { UsageError } from '../core/errors.js';
import { constantInquiries } from '../pipeline/flagging.js';
import { consultSolution } from '../pipeline/witness.js';
import type { Sandbox } from '../sandbox/run.js';
import { packedMistakes } from './mistakes.js';

export async function witnessFile(assignment: Assignment, sandbox: Sandbox): Promise<[path: string, content: Buffer]> {
  const all: Witness = { version: 1, answers: {} };
  for (const source of [inquiriesOf, furtherCaseInquiries, constantInquiries]) {
    const { stored, failures } = await consultSolution(assignment, sandbox, source);
    for (const [id, cause] of failures) throw new UsageError(`Nothing was packed, because of "${id}". ${cause}`);
    Object.assign(all.answers, stored.answers);
  }
  Object.assign(all.answers, await packedMistakes(assignment, sandbox));
  return [WITNESS_FILE, Buffer.from(JSON.stringify(all))];
}
