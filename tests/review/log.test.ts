/** Two clones with two tabs each, against a model of what staff were told. */
import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { course } from '../support/class.js';
import { workspace } from '../support/cli.js';
import { review } from '../support/review.js';

const SEED = Number(process.env.LOG_SEED ?? 21);
const STEPS = Number(process.env.LOG_STEPS ?? 80);
const NAMES = ['s0', 's1'];
const FOUND = { s0: { runs: 1, names: 0 }, s1: { runs: 0, names: 1 } };

const git = (cwd, ...args) => execa('git', ['-c', 'user.name=TA', '-c', 'user.email=ta@example.edu', ...args], { cwd });

/** A decision is live unless it is undone, or one that is not undone was made over it. Its note tells it from the rest. */
function liveIn({ made, undone }, name, subject) {
  const kept = [...made].filter((each) => each.name === name && each.subject === subject && !undone.has(each));
  return kept.filter((each) => !kept.some(({ over }) => over.includes(each)));
}
const overAll = (decisions) => decisions.flatMap((each) => [each, ...each.over]);

test('no acknowledged decision is lost or doubled, and no undone one returns', async () => {
  let state = SEED;
  const below = (count) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % count;
  };
  const pick = (some) => some[below(some.length)];

  const files = { '.gitignore': 'run\n.rubricate\n', '.gitattributes': 'overrides.yaml merge=union\n' };
  const { folder, regrade, run, rows } = await course(2, { files: { ...files, 'overrides.yaml': '# Ours.\n' } });
  await regrade();
  for (const args of ['init -b main', 'add -A', 'commit -m Start']) await git(folder, ...args.split(' '));
  const second = await workspace({});
  await fs.copy(folder, second);
  const clones = await Promise.all(
    [folder, second].map(async (cwd, number) => {
      const { call, stop } = await review(cwd);
      const { version } = await call('class');
      const tabs = ['A', 'B'].map((letter) => ({ tab: `${number}${letter}`, version, unseen: new Set() }));
      const path = join(cwd, 'overrides.yaml');
      return { cwd, path, call, stop, tabs, made: new Set(), undone: new Set(), shown: new Map() };
    }),
  );
  const tally = { refused: 0, conflicts: 0, merges: 0, undos: 0, edits: 0, retries: 0 };

  /** Holds the clone to the model, and notes what each other tab has not seen. */
  async function check(clone, actor) {
    const { whole, problem, version } = await clone.call('class');
    expect(problem).toBeUndefined();
    clone.version = version;
    for (const { name, cells, score } of whole.students) {
      const { decisions } = await clone.call(`student?name=${name}`);
      const shown = whole.items.map(({ id }, column) => {
        const { credit, isDecided = false, hasConflict = false } = cells[column];
        const credits = new Set(liveIn(clone, name, id).map((each) => each.credit));
        expect([isDecided, hasConflict]).toEqual([credits.size > 0, credits.size > 1]);
        expect(isDecided ? [...credits] : [FOUND[name][id]]).toContain(credit);
        tally.conflicts += Number(hasConflict);
        return [id, [credit, isDecided, hasConflict]];
      });
      const adjustments = decisions.filter(({ adjust, status }) => adjust !== undefined && status === 'counts');
      expect(adjustments.map(({ note }) => note).sort()).toEqual(
        [...new Set(liveIn(clone, name, 'total').map(({ note }) => note))].sort(),
      );
      const sum = [...cells.map((cell) => cell.score), ...adjustments.map(({ adjust }) => adjust)];
      expect(score).toBe(sum.reduce((a, b) => a + b));
      for (const [subject, now] of shown) {
        const key = `${name} ${subject}`;
        const hasChanged = (clone.shown.get(key) ?? `${now}`) !== `${now}`;
        for (const tab of clone.tabs) if (hasChanged && tab !== actor) tab.unseen.add(key);
        clone.shown.set(key, `${now}`);
      }
    }
  }

  /** It may only add lines, and the same request again adds none. */
  async function send(clone, action, body) {
    const before = await fs.readFile(clone.path, 'utf8');
    const { reply } = await clone.call(action, body);
    const after = await fs.readFile(clone.path, 'utf8');
    expect(after.startsWith(before)).toBe(true);
    if (below(3) > 0) return reply;
    tally.retries += 1;
    expect((await clone.call(action, body)).reply.ids).toEqual(reply.ids);
    expect(await fs.readFile(clone.path, 'utf8')).toBe(after);
    return reply;
  }

  async function merge(clone, other) {
    for (const { cwd } of clones) await git(cwd, 'commit', '--allow-empty', '-am', 'Review');
    await git(clone.cwd, 'pull', '--no-rebase', '--no-edit', other.cwd, 'main');
    for (const part of ['made', 'undone']) for (const each of other[part]) clone[part].add(each);
    tally.merges += 1;
  }

  const moves = {
    async decide({ clone, tab, note, key }) {
      const [names, subject, credit] = [pick([['s0'], ['s1'], NAMES]), pick(['runs', 'names']), below(5) / 4];
      const body = { names, item: subject, credit, note, key, seen: { tab: tab.tab, version: tab.version } };
      if (names.some((name) => tab.unseen.has(`${name} ${subject}`))) {
        await expect(clone.call('decide', body)).rejects.toThrow('changed since you saw it');
        tally.refused += 1;
        return moves.look({ clone, tab });
      }
      await send(clone, 'decide', body);
      for (const name of names) {
        const live = liveIn(clone, name, subject);
        if (live.length === 0 || live.some((each) => each.credit !== credit))
          clone.made.add({ name, subject, credit, note, over: overAll(live) });
      }
    },
    async adjust({ clone, name, note, key }) {
      await send(clone, 'adjust', { name, adjust: 1 + below(3), note, key });
      clone.made.add({ name, subject: 'total', note, over: [] });
    },
    /** Two TAs think of the same thing, each in their own clone. */
    async adjustTwice({ name, note }) {
      for (const each of clones) {
        await send(each, 'adjust', { name, adjust: 1, note, key: `${note} ${each.cwd}` });
        each.made.add({ name, subject: 'total', note, over: [], isTwice: true });
      }
    },
    async undo({ clone, name, note, key }) {
      const decision = pick(liveIn(clone, name, pick(['runs', 'names', 'total'])));
      if (!decision || decision.isTwice) return;
      const { decisions } = await clone.call(`student?name=${name}`);
      const { id } = decisions.find((each) => each.note === decision.note);
      if (below(3) > 0) await send(clone, 'undo', { names: [name], ids: [id], key });
      else await fs.appendFile(clone.path, `- { submission: ${name}, replaces: ${id}, note: ${note} }\n`);
      clone.undone.add(decision);
      tally.undos += 1;
    },
    async writeByHand({ clone, name, note }) {
      const [subject, credit] = [pick(['runs', 'names']), below(5) / 4];
      await fs.appendFile(
        clone.path,
        `- { submission: ${name}, item: ${subject}, credit: ${credit}, note: ${note} }\n`,
      );
      clone.made.add({ name, subject, credit, note, over: [] });
      // It is the latest, so it counts, with no time of its own.
      const { whole } = await clone.call('class');
      expect(whole.students[NAMES.indexOf(name)].cells[subject === 'runs' ? 0 : 1].credit).toBe(credit);
    },
    async editByHand({ clone, name }) {
      const decision = liveIn(clone, name, 'total').at(-1);
      if (!decision || decision.isTwice) return;
      const text = await fs.readFile(clone.path, 'utf8');
      await fs.writeFile(clone.path, text.replace(new RegExp(`\\d+(?=, note: "${decision.note}")`), 4 + below(3)));
      tally.edits += 1;
    },
    look: ({ clone, tab }) => Object.assign(tab, { version: clone.version, unseen: new Set() }),
    merge: ({ clone }) => merge(clone, clones[1 - clones.indexOf(clone)]),
  };
  const odds = { decide: 7, adjust: 2, adjustTwice: 1, undo: 5, writeByHand: 2, editByHand: 2, look: 3, merge: 3 };
  const deck = Object.entries(odds).flatMap(([move, count]) => Array(count).fill(move));

  for (const clone of clones) await check(clone);
  for (let step = 0; step < STEPS; step += 1) {
    const [move, clone] = [pick(deck), pick(clones)];
    const tab = pick(clone.tabs);
    await moves[move]({ clone, tab, name: pick(NAMES), note: `Step ${step}`, key: `${step}` });
    for (const each of move === 'adjustTwice' ? clones : [clone]) await check(each, move === 'decide' && tab);
  }

  const scores = [];
  for (const [index, clone] of clones.entries()) {
    await merge(clone, clones[1 - index]);
    await check(clone);
    scores.push((await clone.call('class')).whole.students.map(({ score }) => `${score}`));
    await clone.stop();
  }
  await run('rescore', 'run');
  expect([scores[1], (await rows()).map(({ total }) => total)]).toEqual([scores[0], scores[0]]);
  expect(Object.entries(tally).filter(([, count]) => count === 0)).toEqual([]);
}, 600_000);
