/** What the instruments find. Each phrase continues "Your code ...". */
import { type Location, placeOf } from '../../core/measurement.js';
import { listOf, plural } from '../../core/text.js';
import type { LockMisuse, Memory, RunFault, Wait } from '../../faults/fault.js';
import { sentences, type Words, wordsFor } from './words.js';

const WAITS: Record<Wait, string> = {
  lock: 'for a lock',
  condition: 'on a condition variable',
  semaphore: 'on a semaphore',
  barrier: 'at a barrier',
  thread: 'for another thread to end',
  call: 'in a call',
};

const MISUSES: Record<LockMisuse, string> = {
  'unlock-not-held': 'unlocked a mutex that this thread did not hold',
  'lock-held': 'locked a mutex that this thread already held',
  'destroy-held': 'destroyed a mutex that was still locked',
  invalid: 'used a mutex that was never initialised, or was already destroyed',
  'read-while-written': 'used a lock for reading while it was held for writing',
  other: 'misused a thread or a lock',
};

const where = (at: Location | undefined) => (at ? ` at ${placeOf(at)}` : '');

function nameOf({ variable, onHeap, allocatedAt }: Memory, unknown = 'an array'): string {
  if (variable) return `\`${variable}\``;
  return onHeap ? `the block allocated${where(allocatedAt) || ' for it'}` : unknown;
}

const PHRASES: Words<RunFault, string> = {
  'null-pointer': 'used a NULL pointer',
  'bad-pointer':
    'used a pointer that points at no valid memory: it may be uninitialised, or an index may be far out of range',
  'stack-overflow': 'ran out of stack space, through recursion that never ends or a very large local array',
  'division-by-zero': 'divided by zero',
  'missing-return': 'reached the end of a function without returning a value',
  'double-free': 'freed the same memory twice',
  'bad-free': 'called free on a pointer that did not come from malloc',
  'mismatched-free':
    'released memory in the wrong way: new goes with delete, new[] with delete[], and malloc with free',
  'overlapping-copy': 'copied between a source and a destination that overlap',
  uninitialised: 'used a value that was never initialised',
  aborted: 'stopped itself, by a failed assert or a call of abort',
  terminated: 'was ended by std::terminate. The usual cause is a std::thread that is destroyed before it is joined',
  'unexplained-crash': 'crashed',
  leak: ({ bytes }) =>
    `allocated memory that is never freed (a leak${bytes === undefined ? '' : ` of ${plural(bytes, 'byte')}`})`,
  'use-after-free': ({ access, freedAt }) => `${access} memory that was already freed${where(freedAt)}`,
  'use-after-return': (fault) => `${fault.access} ${nameOf(fault)} after its function had returned`,
  'use-after-scope': (fault) => `${fault.access} ${nameOf(fault)} after its block had ended`,
  'out-of-bounds': ({ access, side, bytes, ...memory }) =>
    `${access} ${side === 'before' ? 'before the start' : 'past the end'} of ${nameOf(memory)}${bytes === undefined ? '' : `, which has ${plural(bytes, 'byte')}`}`,
  'index-out-of-bounds': ({ access, index, length, variable }) =>
    `${access} outside ${nameOf({ variable })}: it used index ${index}, but the valid indexes are 0 to ${length - 1}`,
  overflow: ({ expression, type }) =>
    `computed ${expression}, and the result does not fit in the type ${type} (an overflow)`,
  'bad-array-size': ({ size }) => `declared an array of size ${size}, but a size must be at least 1`,
  'uncaught-exception': ({ type, message }) =>
    `threw an exception that nothing caught (${type}${message ? `: ${message}` : ''})`,
  'undefined-behaviour': ({ message }) => `did something that C leaves undefined: ${message}`,
  'memory-misuse': ({ message }) => `misused memory (${message})`,
  'lock-misuse': ({ misuse }) => MISUSES[misuse],
  'data-race': ({ access, otherAccess, also, ...memory }) =>
    `${access} ${nameOf(memory, 'a shared variable')} while another thread ${otherAccess} it${where(also?.[0])}. That is a data race: hold the same lock in both places, or join the thread first`,
  'lock-order-inversion': ({ also = [] }) => {
    const others = [...new Set(also.map(placeOf))].join(' and ');
    return `took a lock while it held another, and ${others ? `at ${others}` : 'elsewhere'} it took them in the opposite order. Threads that do so at the same moment wait for each other for ever, which is a deadlock. Take locks in one order everywhere`;
  },
  stuck: ({ waitsFor, othersWaitFor, deadlock, also = [] }) => {
    const others = new Set(othersWaitFor.map((wait, index) => WAITS[wait] + where(also[index])));
    return sentences(
      `waited ${WAITS[waitsFor]} and never went on.`,
      others.size > 0 && `${plural(othersWaitFor.length, 'other thread')} waited too, ${listOf([...others], 4)}.`,
      deadlock ? 'No thread could go on, which is a deadlock' : 'The time ran out',
    );
  },
};

export function describeRunFault(fault: { kind: string; at?: Location }): string {
  const phrase = wordsFor(PHRASES, fault, undefined) ?? `has a fault (${fault.kind})`;
  return fault.at ? `At ${placeOf(fault.at)} your code ${phrase}.` : `Your code ${phrase}.`;
}
