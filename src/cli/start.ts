/** `npm start`: grades the sample as Gradescope would, and shows what the student would see. */

import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { chatFor } from '../api/chat.js';
import { readSettings, type Setup } from '../api/settings.js';
import { needsTextbook, textbookFor } from '../api/textbook.js';
import { isJudged, itemsOf } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { INSTALLATION } from '../core/installation.js';
import { PROVIDERS } from '../core/providers.js';
import { parseAudit } from '../gradescope/printed-audit.js';
import { studentView } from '../gradescope/student-view.js';
import { costLine, reviewList } from '../report/staff.js';
import { runAndExit } from './exit.js';
import { setUp } from './options.js';

/** Room for a slow CPU. */
const LOCAL_DEADLINE = '3000';

await runAndExit(async () => {
  const setup = await setUp({ rubric: join(INSTALLATION, 'rubric.yaml') });
  const { settings, progress } = setup;
  const { provider, apiKey } = settings.model;
  const { keyVariable } = PROVIDERS[provider];
  const fallsBack = keyVariable !== undefined && !apiKey;
  if (fallsBack) {
    progress.note(
      `${keyVariable} is not set, so a small local model stands in for ${provider}'s. Its grades are only a preview.`,
    );
  }
  const env = {
    AUTOGRADER_ROOT: join(INSTALLATION, 'autograder'),
    ...((fallsBack || provider === 'local') && (await prepareLocal(setup))),
  };

  const { stdout } = await execa('bash', [join(INSTALLATION, 'run_autograder'), ...process.argv.slice(2)], {
    env,
    stderr: 'inherit',
    reject: false,
  });
  if (!stdout) throw new GraderFault('run_autograder failed, for the reason above.');
  const audit = parseAudit(stdout, "run_autograder's output");
  const results = await fs.readJson(join(INSTALLATION, 'autograder/results/results.json'));
  const judged = itemsOf(setup.assignment).filter(isJudged);
  const isPending = audit.findings.some(
    ({ id, state }) => state === 'pending' && judged.some((item) => item.id === id),
  );
  const cure =
    fallsBack && isPending
      ? `To have the pending items judged, fix that or set ${keyVariable}, and run npm start again.`
      : '';
  console.log([studentView(results, audit), reviewList(audit), cure, costLine(audit)].filter(Boolean).join('\n\n'));
});

/** Downloads come first, outside the grader's deadline. What fails here fails again there, and is reported with its items. */
async function prepareLocal(setup: Setup): Promise<Record<string, string>> {
  const { assignment, progress } = setup;
  if (needsTextbook(assignment))
    await textbookFor(setup, new AbortController().signal)
      .index()
      .catch(() => undefined);
  const settings = await readSettings(assignment, { provider: 'local' });
  const chat = chatFor({ settings, progress });
  await chat.identify?.();
  return {
    GRADER_PROVIDER: 'local',
    ...(chat.identity.name !== settings.model.name && { GRADER_MODEL: chat.identity.name }),
    GRADER_DEADLINE: settings.statedDeadline ?? LOCAL_DEADLINE,
  };
}
