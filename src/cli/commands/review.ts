import { once } from 'node:events';
import { basename, resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { chatFor } from '../../api/chat.js';
import { withServices } from '../../api/services.js';
import { missingSetting } from '../../model/open-chat.js';
import type { Row } from '../../report/class/student.js';
import { stopSignal } from '../exit.js';
import { type CommonFlags, setUp, withModel } from '../options.js';

interface Flags extends CommonFlags {
  port?: number;
  open: boolean;
  against?: string;
  sandbox: boolean;
}

export function addReview(program: Command): void {
  withModel(program.command('review'))
    .description("settle a run's grades in the browser")
    .argument('<run>', 'the --out folder of a regrade')
    .option('--port <number>', 'default: any that is free', portNumber)
    .option('--no-open', 'only print the address')
    .option('--against <run>', 'another run of the class; where the two disagree comes first')
    .option('--no-sandbox', 'when asking again, compile student code with all of your rights')
    .action(run);
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('It takes a number up to 65535.');
  return Number(text);
}

async function run(folder: string, flags: Flags): Promise<void> {
  const { WHOLE, whileLocked } = await import('../../class/lock.js');
  const { studentsIn } = await import('../../class/run.js');
  const { refuseForeignSheet } = await import('../../class/sheet.js');
  const { rowOf } = await import('../../report/class/student.js');
  const { Session } = await import('../../review/session.js');
  const { RubricTrials } = await import('../../review/rubric-trials.js');
  const { serve } = await import('../../review/server.js');

  const setup = await setUp(flags);
  const rows: Row[] = [];
  if (flags.against) for await (const student of studentsIn(flags.against)) rows.push(rowOf(student));
  const session = new Session(
    folder,
    flags.rubric,
    flags.against ? { name: `The run “${basename(resolve(flags.against))}”`, rows } : undefined,
  );
  await studentsIn(folder).next();
  await refuseForeignSheet(folder);
  await whileLocked(folder, WHOLE, () => session.mutex.runExclusive(() => session.load()));

  const signal = stopSignal();
  const trials = new RubricTrials(session, {
    obstacle: missingSetting(setup.settings.model),
    withServices: (assignment, work) =>
      withServices(
        { ...setup, assignment },
        { secrets: [folder], sandbox: flags.sandbox, checkFirst: true, signal },
        (services) => work({ ...services, chat: chatFor(setup, assignment.model) }),
      ),
  });
  const { address, close } = await serve(session, trials, flags.port);
  console.log(address);
  setup.progress.note('Open that address to review. Each decision is saved at once. Press Ctrl-C to stop.');
  if (flags.open)
    await (await import('open')).default(address).then(
      (opener) => opener.on('error', () => undefined),
      () => undefined,
    );

  if (!signal.aborted) await once(signal, 'abort');
  close();
  await session.mutex.runExclusive(() => session.flush());
}
