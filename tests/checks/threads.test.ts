import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadAssignment } from '../../src/assignment/load.js';
import { systemPackages } from '../../src/authoring/packages.js';
import { underThreadSanitizer } from '../../src/faults/observe.js';
import { IS_ROOT, runOn } from '../sandbox/machines.js';
import { grade, readOutcome, rubricOf, workspace } from '../support/cli.js';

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
    expect(items[id].inFull).toMatch(message);
  }
  // No deadlock occurred there, so staff get a look.
  expect(audit.review.map(({ id }) => id)).toEqual(['order']);
});

/** Each way is correct, unless its name ends in "race". */
const OTHER_WAYS = `#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>
#define IS(name) (strstr(mode, name) != NULL)
static const char *mode; static int counter, done; static mtx_t lock; static cnd_t changed; static atomic_int flag;
static int add(void *unused) {
  if (IS("race")) { counter++; return -7; }
  mtx_lock(&lock); counter++; done++; cnd_signal(&changed); mtx_unlock(&lock); return -7;
}
static void *add_later(void *unused) { usleep(20000); add(unused); return unused; }
static void *publish(void *unused) {
  counter++;
  atomic_thread_fence(memory_order_release); atomic_store_explicit(&flag, 1, memory_order_relaxed); return unused;
}
static void check(void) { if (counter != 2 && !IS("race")) _exit(1); }
int main(int argc, char **argv) {
  pthread_t one, two; int result; struct timespec end; static pthread_mutex_t timed = PTHREAD_MUTEX_INITIALIZER;
  mode = argv[1]; mtx_init(&lock, mtx_plain); cnd_init(&changed);
  if (IS("c11")) {
    thrd_create(&one, add, NULL); thrd_create(&two, add, NULL);
    mtx_lock(&lock); while (done < 2 && !IS("race")) cnd_wait(&changed, &lock); mtx_unlock(&lock);
    thrd_join(one, NULL); thrd_join(two, &result); return result != -7 || system("true");
  }
  if (IS("exit")) { atexit(check); pthread_create(&one, NULL, add_later, NULL); pthread_create(&two, NULL, add_later, NULL); pthread_exit(NULL); }
  if (IS("fence")) {
    pthread_create(&one, NULL, publish, NULL);
    while (!IS("race") && !atomic_load_explicit(&flag, memory_order_relaxed)) usleep(100);
    atomic_thread_fence(memory_order_acquire); counter++; pthread_join(one, NULL);
  }
  if (IS("clock")) return clock_gettime(CLOCK_MONOTONIC, &end) || pthread_mutex_clocklock(&timed, CLOCK_MONOTONIC, &end) || pthread_mutex_unlock(&timed);
}`;

const OPENMP = `#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int *cells = calloc(100, sizeof *cells), sum = 0, most = 0, isRace = !strcmp(argv[1], "omp-race");
  #pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++) {
    sum += cells[i] = i;
    if (isRace) { most++; continue; }
    #pragma omp critical
    most = i > most ? i : most;
  }
  sum -= cells[99]; free(cells); return sum != 4851;
}`;

const unhurried = (mode) => itemsFor(mode).map((item) => ({ ...item, limits: undefined }));
function expectOnlyRaces(items, right, races) {
  for (const id of right) expect(items[id].status, items[id].output).toBe('passed');
  for (const [id, line] of Object.entries(races))
    expect(items[id].inFull).toMatch(new RegExp(`main\\.c:${line}\\b.* data race`));
}

test('<threads.h>, a main that ends in pthread_exit, fences and timed locks pass, and their races are found', async () => {
  const [right, races] = [['c11', 'exit', 'fence', 'clock'], { 'c11-race': 11, 'exit-race': 11, 'fence-race': 16 }];
  const { items } = await grade([...right, ...Object.keys(races)].flatMap(unhurried), OTHER_WAYS);
  expectOnlyRaces(items, right, races);
});

test('so it is with OpenMP, which leaks nothing either, also where /dev/shm is closed', async () => {
  const items = [...['omp', 'omp-race'].flatMap(unhurried), { id: 'leaks', kind: 'memory', of: ['run-omp'] }];
  const folder = await workspace({
    'rubric.yaml': rubricOf(items, { build: { flags: ['-fopenmp'] } }),
    'one/main.c': OPENMP,
  });
  await runOn({ root: IS_ROOT, noNamespaces: true }, folder, ['grade', 'one', '--out', 'out']);
  expectOnlyRaces((await readOutcome(join(folder, 'out'))).items, ['omp', 'leaks'], { 'omp-race': 8 });
  expect(systemPackages(await loadAssignment(join(folder, 'rubric.yaml')))).toContain('libomp-dev');
});

test('an exception that a future carries is no race', async () => {
  const code = `#include <future>\n#include <cstring>\n#include <unistd.h>\nint main() {
    std::promise<int> promised; auto future = promised.get_future();
    std::thread other([given = std::move(promised)]() mutable { given.set_exception(std::make_exception_ptr(std::runtime_error("no"))); usleep(50000); });
    try { future.get(); } catch (std::exception &error) { if (std::strlen(error.what()) != 2) return 1; }
    other.join(); }`;
  const { items } = await grade(unhurried('future'), { 'main.cpp': code }, { rubric: { files: ['main.cpp'] } });
  expectOnlyRaces(items, ['future'], {});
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
