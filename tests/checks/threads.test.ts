import { expect, test } from 'vitest';
import { underThreadSanitizer } from '../../src/faults/observe.js';
import { grade } from '../support/cli.js';

const CODE = `#include <pthread.h>
#include <string.h>
#define IS(name) (!strcmp(mode, name))
static const char *mode; static int counter;
static pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER; static pthread_barrier_t both;
static void *work(void *isSecond) {
  pthread_mutex_t *first = isSecond && !IS("right") ? &b : &a, *second = first == &a ? &b : &a;
  if (IS("race")) { counter++; return NULL; }
  pthread_mutex_lock(first);
  if (IS("deadlock")) pthread_barrier_wait(&both);
  if (IS("unsignalled")) pthread_cond_wait(&never, first);
  pthread_mutex_lock(second);
  counter++; pthread_mutex_unlock(second); pthread_mutex_unlock(first);
  return NULL;
}
int main(int argc, char **argv) {
  pthread_t one, two; mode = argv[argc - 1]; pthread_barrier_init(&both, NULL, 2);
  if (IS("stray")) pthread_mutex_unlock(&a);
  pthread_create(&one, NULL, work, NULL);
  if (IS("order") || IS("unsignalled")) pthread_join(one, NULL);
  pthread_create(&two, NULL, work, &two);
  if (!IS("order")) pthread_join(one, NULL);
  return pthread_join(two, NULL);
}`;

const itemsFor = (mode) => [
  { id: `run-${mode}`, kind: 'io', cases: [{ args: [mode] }], limits: { wall: 0.3 }, weight: 0 },
  { id: mode, kind: 'memory', tool: 'threads', of: [`run-${mode}`] },
];

test("races and deadlocks are explained at the student's lines", async () => {
  const faults = {
    race: /At main\.c:9 your code (read|wrote) `counter` while another thread (read|wrote) it at main\.c:9\. That is a data race/,
    deadlock:
      /At main\.c:13 your code waited for a lock .* for a lock at main\.c:13 and for another thread to end at main\.c:23.* a deadlock/,
    unsignalled: /At main\.c:12 your code waited on a condition variable .* a deadlock/,
    order: /At main\.c:13 your code took a lock while it held another.* opposite order/,
    stray: /At main\.c:19 your code unlocked a mutex that this thread did not hold/,
  };
  const { items, audit } = await grade(['right', ...Object.keys(faults)].flatMap(itemsFor), CODE);
  expect(items.right.output).toBe('1 of 1 thread check passed.');
  for (const [id, message] of Object.entries(faults)) {
    expect(items[id].score).toBe(0);
    expect(items[id].output).toMatch(message);
  }
  // No deadlock occurred there, so staff get a look.
  expect(audit.review.map(({ id }) => id)).toEqual(['order']);
});

test('switching ThreadSanitizer off earns nothing', async () => {
  const { items } = await grade(
    itemsFor('race'),
    CODE.replace('static void *work', '__attribute__((no_sanitize_thread)) $&'),
  );
  expect(items.race.output).toContain('switches the thread checker off');
});

test('a program may have a thousand threads', async () => {
  const code = `#include <pthread.h>\n#include <unistd.h>\nstatic void *idle(void *none) { pause(); return none; }
    int main(void) { pthread_t id; for (int i = 0; i < 1000; i++) if (pthread_create(&id, NULL, idle, NULL)) return 1; }`;
  expect((await grade([{ id: 'runs', kind: 'io', cases: [{}] }], code)).results.score).toBe(10);
});

test("a sanitizer that cannot start is tried again, and is never the student's fault", async () => {
  const runnable = {
    job: async () => ({ command: ['./program'], files: new Map(), limits: { time: 1, memory: 1, output: 1 } }),
  };
  const failing = (starts) => {
    const stderr = () => (starts-- > 0 ? 'FATAL: ThreadSanitizer: unexpected memory mapping 0x7200-0x7300\n' : '');
    return { own: new Map(), sandbox: { run: async () => ({ ending: { kind: 'exit' }, stderr: stderr() }) } };
  };
  expect((await underThreadSanitizer(runnable, failing(30))).run.stderr).toBe('');
  await expect(underThreadSanitizer(runnable, failing(1000))).rejects.toThrow('ThreadSanitizer cannot start');
});
