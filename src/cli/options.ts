import type { Command } from 'commander';
import { type ModelFlags, readSettings, type Setup } from '../api/settings.js';
import { type LoadOptions, loadAssignment } from '../assignment/load.js';
import { CHAT_PROVIDERS } from '../core/providers.js';
import { TERMINAL } from './progress.js';

export interface CommonFlags extends ModelFlags {
  rubric: string;
}

export function withRubric(command: Command): Command {
  return command.option('--rubric <file>', 'the assignment', 'rubric.yaml');
}

export function withModel(command: Command): Command {
  return withRubric(command)
    .option('--provider <name>', `one of ${CHAT_PROVIDERS.join(', ')}`)
    .option('--model <name>', 'the model to ask')
    .option('--base-url <url>', 'an OpenAI-style address, ending in /v1');
}

export async function setUp(flags: CommonFlags, options?: LoadOptions): Promise<Setup> {
  const assignment = await loadAssignment(flags.rubric, options);
  return { assignment, settings: await readSettings(assignment, flags), progress: TERMINAL };
}
