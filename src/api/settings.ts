/** Strongest first: flags, the environment, `.env` beside the rubric, the rubric, defaults. */
import { devNull, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import fs from 'fs-extra';
import type { Assignment } from '../assignment/assignment.js';
import { UsageError } from '../core/errors.js';
import type { Progress } from '../core/progress.js';
import { CHAT_PROVIDERS, type ChatProvider, type ModelChoice, PROVIDERS } from '../core/providers.js';
import { decodeText } from '../documents/decode.js';

export interface ModelFlags {
  provider?: string;
  model?: string;
  baseUrl?: string;
  apiKey?: string;
}

export interface Settings {
  model: ModelChoice;
  /** For a remote embedder. */
  embedderKey?: string;
  deadlineSeconds: number;
  /** GRADER_DEADLINE, where it is set. */
  statedDeadline?: string;
  /** Unless GRADER_DEBUGGER is off. */
  usesDebugger: boolean;
  /** This user's, for downloaded models and the compiled launcher. */
  cacheFolder: string;
  hubUrl: string;
}

/** What every service is built from. */
export interface Setup {
  assignment: Assignment;
  settings: Settings;
  progress: Progress;
}

type Variables = Readonly<Record<string, string | undefined>>;

const DEFAULT_TIMEOUT = 600;

export async function readSettings(assignment: Partial<Assignment>, flags: ModelFlags): Promise<Settings> {
  const dotEnv = assignment.folder && join(assignment.folder, '.env');
  const { provider, name, base_url } = assignment.model ?? {};
  const layers: Variables[] = [
    {
      GRADER_PROVIDER: flags.provider,
      GRADER_MODEL: flags.model,
      GRADER_BASE_URL: flags.baseUrl,
      GRADER_API_KEY: flags.apiKey,
    },
    process.env,
    dotEnv && (await fs.pathExists(dotEnv)) ? parseEnv(decodeText(await fs.readFile(dotEnv))) : {},
    { GRADER_PROVIDER: provider, GRADER_MODEL: name, GRADER_BASE_URL: base_url },
  ] as Variables[];
  const lookUp = (...names: (string | undefined)[]) =>
    layers.flatMap((layer) => names.map((each) => each && layer[each]?.trim())).find(Boolean);

  const chosen = chooseModel(layers);
  const model = { ...chosen, apiKey: lookUp('GRADER_API_KEY', PROVIDERS[chosen.provider].keyVariable) };
  const embedder = assignment.textbook?.embedder;
  const sharesEndpoint = withoutSlash(embedder?.base_url ?? PROVIDERS.openai.baseUrl) === model.baseUrl;
  const ownKey = lookUp('GRADER_EMBEDDER_API_KEY', embedder?.provider === 'openai' ? 'OPENAI_API_KEY' : undefined);
  return {
    model,
    embedderKey:
      embedder && embedder.provider !== 'local' ? (ownKey ?? (sharesEndpoint ? model.apiKey : undefined)) : undefined,
    deadlineSeconds: chooseDeadline(lookUp('GRADER_DEADLINE'), Number(process.env.TIMEOUT_SECONDS)),
    statedDeadline: lookUp('GRADER_DEADLINE'),
    usesDebugger: isOn('GRADER_DEBUGGER', lookUp('GRADER_DEBUGGER')),
    cacheFolder: resolve(process.env.XDG_CACHE_HOME || join(homeFolder(), '.cache'), 'rubricate'),
    hubUrl: withoutSlash(lookUp('HF_ENDPOINT')) ?? 'https://huggingface.co',
  };
}

function isOn(name: string, stated = 'on'): boolean {
  if (!/^(on|off)$/i.test(stated)) throw new UsageError(`${name} must be on or off, not "${stated}".`);
  return stated.toLowerCase() === 'on';
}

/** A container's user may have none. Nothing can be made under the null device, so the cache's stand-in then serves. */
function homeFolder(): string {
  try {
    return homedir() || devNull;
  } catch {
    return devNull;
  }
}

const withoutSlash = (url: string | undefined) => url?.replace(/\/+$/, '');

/** An address belongs to its provider, and a local model's name to no other, so a change of provider drops them. */
function chooseModel(layers: readonly Variables[]): ModelChoice {
  let chosen: Partial<ModelChoice> = {};
  for (const layer of layers.toReversed()) {
    const [named, name, baseUrl] = [layer.GRADER_PROVIDER, layer.GRADER_MODEL, layer.GRADER_BASE_URL].map(
      (value) => value?.trim() || undefined,
    );
    const provider = named ? knownProvider(named) : baseUrl ? 'compatible' : chosen.provider;
    const isChange = provider !== chosen.provider;
    const dropsName = isChange && (provider === 'local' ? chosen.provider !== undefined : chosen.provider === 'local');
    chosen = {
      provider,
      name: name ?? (dropsName ? undefined : chosen.name),
      baseUrl: baseUrl ?? (isChange ? undefined : chosen.baseUrl),
    };
  }
  const { provider = 'groq', name, baseUrl } = chosen;
  if (baseUrl) checkAddress(baseUrl);
  const facts = PROVIDERS[provider];
  return {
    provider,
    name: name ?? facts.defaultModel ?? /\/deployments\/([^/?]+)/.exec(baseUrl ?? '')?.[1] ?? '',
    ...(provider === 'local' && !name && { mayFallBack: true }),
    baseUrl: provider === 'local' ? undefined : withoutSlash(baseUrl ?? facts.baseUrl),
  };
}

function knownProvider(name: string): ChatProvider {
  const provider = CHAT_PROVIDERS.find((known) => known === name.toLowerCase());
  if (!provider)
    throw new UsageError(`There is no provider "${name}". GRADER_PROVIDER takes ${CHAT_PROVIDERS.join(', ')}.`);
  return provider;
}

function checkAddress(address: string): void {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new UsageError(`GRADER_BASE_URL must be an address such as http://localhost:8080/v1, not "${address}".`);
  }
  // The address is stored in every record.
  const { username, searchParams } = new URL(address);
  if (username || [...searchParams.keys()].some((name) => /key|token/i.test(name)))
    throw new UsageError('GRADER_BASE_URL must hold no password. Put the key in GRADER_API_KEY.');
}

/** Gradescope overwrites the results with a zero at its own time-out, so nothing may run that long. */
function chooseDeadline(stated: string | undefined, timeout: number): number {
  const lessMargin = (seconds: number) => seconds - Math.min(30, seconds / 4);
  if (stated === undefined) return lessMargin(timeout > 0 ? timeout : DEFAULT_TIMEOUT);
  if (!(Number(stated) > 0)) throw new UsageError(`GRADER_DEADLINE must be a number of seconds, not "${stated}".`);
  return timeout > 0 ? Math.min(Number(stated), lessMargin(timeout)) : Number(stated);
}
