/** The course's side of a probe: its inputs, and what the solution makes of them. A whole class shares it. */
import type { Checker, IoCase, Item } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { MEGABYTE } from '../core/limits.js';
import { excerpt } from '../core/text.js';
import { type Observation, underSanitizers } from '../faults/observe.js';
import { exitedWith, type Run, type Sandbox } from '../sandbox/run.js';
import { programCase } from '../toolchain/case.js';
import { describeAll } from '../toolchain/diagnostics.js';
import { endingForStaff } from '../toolchain/endings.js';
import { Project } from '../toolchain/project.js';
import { type CaseRun, runCase } from '../toolchain/run-case.js';
import { CHECKER_LIMITS, prepareScript } from './checker.js';

/** An input is held in Latin-1, so that no byte is lost. */
export const bytesOf = (input: string): Buffer => Buffer.from(input, 'latin1');

/** What the answers that are remembered may take, with their inputs. */
const MOST_REMEMBERED = 64 * MEGABYTE;

const known = new WeakMap<Sandbox, WeakMap<Item<'probe'>, ProbeInputs>>();

export function inputsFor(item: Item<'probe'>, sandbox: Sandbox): ProbeInputs {
  const ofSandbox = known.get(sandbox) ?? new WeakMap<Item<'probe'>, ProbeInputs>();
  const inputs = ofSandbox.get(item) ?? new ProbeInputs(item, sandbox);
  known.set(sandbox, ofSandbox.set(item, inputs));
  return inputs;
}

export class ProbeInputs {
  private readonly solution: Project;
  private readonly remembered = new Map<string, Promise<unknown>>();
  private bytes = 0;

  constructor(
    private readonly item: Item<'probe'>,
    private readonly sandbox: Sandbox,
  ) {
    this.solution = new Project(sandbox, item.program, item.solution);
  }

  /** For the seeds from 1 on, each once, and the shortest first. */
  generated(): Promise<string[]> {
    return this.remember('generated', async () => {
      const runs = Array.from({ length: this.item.tries }, (_, index) => this.generate(index + 1));
      return [...new Set(await Promise.all(runs))].sort((a, b) => a.length - b.length);
    });
  }

  async generate(seed: number): Promise<string> {
    return (await this.runScript(this.item.generator, [`${seed}`], [0])).stdout.toString('latin1');
  }

  isValid(input: string): Promise<boolean> {
    const { valid } = this.item;
    return this.remember(`valid ${input}`, async () => {
      // Failing to parse an input is a way to reject it, so any exit status will do.
      return !valid || exitedWith(await this.runScript(valid, [], undefined, bytesOf(input)), 0);
    });
  }

  /** With the solution's output. Nothing, where the solution does not end well. */
  caseFor(input: string): Promise<IoCase | undefined> {
    return this.remember(`case ${input}`, async () => {
      const ioCase = { ...this.item.template, stdin: bytesOf(input) };
      const { output, diagnostics } = await this.solution.executable('plain');
      if (!output) throw new GraderFault(`The solution does not compile: ${describeAll(diagnostics)}`);
      const { run } = (await runCase(this.sandbox, this.runnable(ioCase))) as CaseRun;
      this.bytes += run.stdout.length;
      return exitedWith(run, 0) ? { ...ioCase, stdout: run.stdout } : undefined;
    });
  }

  /** It is valid, and the solution runs it without a fault, and with the same output a second time. */
  counts(input: string): Promise<boolean> {
    return this.remember(`counts ${input}`, async () => {
      const ioCase = (await this.isValid(input)) && (await this.caseFor(input));
      if (!ioCase) return false;
      const runnable = this.runnable(ioCase);
      const { run, fault }: Observation =
        (await underSanitizers(runnable, this.solution, false)) ?? ((await runCase(this.sandbox, runnable)) as CaseRun);
      const isSteady = ioCase.checker !== undefined || run.stdout.equals(ioCase.stdout as Buffer);
      return !fault && exitedWith(run, 0) && isSteady;
    });
  }

  private runnable(ioCase: IoCase) {
    return programCase(this.solution, ioCase, this.item.limits);
  }

  private async runScript(script: Checker, args: string[], statuses?: number[], stdin?: Buffer): Promise<Run> {
    const { command, files } = await prepareScript(this.sandbox, script);
    const run = await this.sandbox.run({
      command: [...command, ...args],
      files,
      stdin,
      limits: CHECKER_LIMITS,
      tool: true,
      env: { PYTHONHASHSEED: '0' },
    });
    if (run.ending.kind === 'exit' && (statuses?.includes(run.ending.status) ?? true)) return run;
    const ending = endingForStaff(run, CHECKER_LIMITS);
    throw new GraderFault(`${[script.name, ...args].join(' ')} ${ending}. ${excerpt(run.stderr.toString(), 6)}`);
  }

  /** A failure is forgotten, since its cause may pass, as a busy machine does. */
  private remember<Value>(key: string, work: () => Promise<Value>): Promise<Value> {
    const earlier = this.remembered.get(key);
    if (earlier) return earlier as Promise<Value>;
    const value = work();
    if (this.bytes > MOST_REMEMBERED) return value;
    this.bytes += key.length;
    this.remembered.set(key, value);
    value.catch(() => this.remembered.delete(key));
    return value;
  }
}
