/** Runs under AddressSanitizer, LeakSanitizer and UBSan, and reads their reports. */
import type { Files } from '../core/files.js';
import { plural, shorten } from '../core/text.js';
import type { Job } from '../sandbox/run.js';
import { afterFree, block, FAULT_STATUS, FAULTS, type Fault, firstOwnLocation, leak, outside } from './fault.js';

export function withSanitizers(job: Job, findLeaks: boolean): Job {
  const options = [
    `exitcode=${FAULT_STATUS}`,
    `detect_leaks=${Number(findLeaks)}`,
    // The default quarantine makes a correct loop of malloc and free look like a memory hog.
    'quarantine_size_mb=16',
    'allocator_may_return_null=1',
    'detect_stack_use_after_return=1',
    'handle_abort=1',
  ];
  const { time, wall, memory, output } = job.limits;
  return {
    ...job,
    env: { ...job.env, ASAN_OPTIONS: options.join(':'), UBSAN_OPTIONS: `exitcode=${FAULT_STATUS}:print_stacktrace=1` },
    limits: {
      ...job.limits,
      time: time * 5 + 1,
      wall: wall && wall * 5 + 3,
      memory: memory * 3 + 128,
      output: output + 1,
    },
    alone: true,
  };
}

/** LeakSanitizer needs ptrace, and AddressSanitizer an address space that some kernels do not give. */
export function sanitizerFailed(stderr: string): boolean {
  return /LeakSanitizer has encountered a fatal error|Shadow memory range interleaves|ReserveShadowMemoryRange/.test(
    stderr,
  );
}

export function readSanitizerReport(stderr: string, own: Files<Buffer>): Fault | undefined {
  const start = stderr.search(/==\d+==ERROR: (Address|Leak)Sanitizer/);
  const report = start < 0 ? '' : stderr.slice(start, start + 50_000);
  const addressFault = report
    ? { ...readAddressReport(report, own), ...terminationIn(stderr.slice(0, start)) }
    : undefined;

  const mark = stderr.indexOf(': runtime error: ');
  if (mark < 0) return addressFault;
  const trace = stderr.slice(Math.max(stderr.lastIndexOf('\n', mark) + 1, mark - 300), mark + 5000);
  const at = firstOwnLocation(trace, own);
  const message = /: runtime error: (.*)/.exec(trace)?.[1] ?? '';
  const bounds = /^index (-?\d+) out of bounds for type '[^[]*\[(\d+)\]/.exec(message);
  if (!bounds) return { ...undefinedBehaviour(message), at };

  const sameAccess = at && addressFault?.at?.file === at.file && addressFault.at.line === at.line ? report : '';
  const [index, length] = [Number(bounds[1]), Number(bounds[2])];
  // Far outside, the sanitizer names whichever variable happens to lie there.
  const array = variableIn(index === length || index === -1 ? sameAccess : '');
  const distance = index < 0 ? `${plural(-index, 'element')} before` : `${plural(index - length + 1, 'element')} past`;
  return {
    what: `${verbIn(sameAccess)} ${distance} ${array}, which has ${length} (index ${index}; the last is ${length - 1})`,
    plainly: `${verbIn(sameAccess)} outside ${array}: it used index ${index}, but the valid indexes are 0 to ${length - 1}`,
    kind: 'out-of-bounds',
    at,
  };
}

/** What C++ says before it aborts. */
export function terminationIn(stderr: string): Fault | undefined {
  const thrown = /^terminate called after throwing an instance of '(.*)'(?:\n +what\(\): +(.*))?/m.exec(stderr);
  if (thrown) {
    const reason = thrown[2] ? `: ${shorten(thrown[2], 160)}` : '';
    return { what: `threw an exception that nothing caught (${shorten(thrown[1] ?? '', 80)}${reason})` };
  }
  return /^terminate called without an active exception/m.test(stderr)
    ? { what: 'was ended by std::terminate. The usual cause is a std::thread that is destroyed before it is joined' }
    : undefined;
}

function undefinedBehaviour(message: string): Fault {
  if (/null pointer/.test(message)) return FAULTS.nullPointer;
  if (/division by zero/.test(message)) return FAULTS.divisionByZero;
  if (/misaligned address/.test(message)) return FAULTS.badPointer;
  const overflow = /signed integer overflow: (.*) cannot be represented in type '(.*)'/.exec(message);
  if (overflow)
    return {
      what: `computed ${overflow[1]}, which overflows the type ${overflow[2]}`,
      plainly: `computed ${overflow[1]}, and the result does not fit in the type ${overflow[2]} (an overflow)`,
      kind: 'overflow',
    };
  const size = /variable length array bound evaluates to non-positive value (-?\d+)/.exec(message)?.[1];
  if (size)
    return {
      what: `declared an array of ${size} elements`,
      plainly: `declared an array of size ${size}, but a size must be at least 1`,
    };
  if (/end of a value-returning function/.test(message)) {
    return { what: 'reached the end of a function without returning a value', kind: 'missing-return' };
  }
  return {
    what: `did something that C leaves undefined: ${shorten(message.replace(/0x[0-9a-f]+/g, 'an address'), 200)}`,
  };
}

const verbIn = (report: string) =>
  /^WRITE of/m.test(report) ? 'wrote' : /^READ of/m.test(report) ? 'read' : 'reached';

function variableIn(report: string): string {
  const name = (/'(\w+)'[^'\n]*<== Memory access/.exec(report) ?? /global variable '(\w+)'/.exec(report))?.[1];
  return name ? `\`${name}\`` : 'an array';
}

function readAddressReport(report: string, own: Files<Buffer>): Fault {
  if (/^.*LeakSanitizer/.test(report)) {
    return { ...leak(/leak of (\d+) byte/.exec(report)?.[1] ?? 'some'), at: firstOwnLocation(report, own) };
  }
  const placeIn = (part = '') => firstOwnLocation(part.split('\n\n')[0] ?? '', own);
  const kind = /AddressSanitizer:? (?:attempting )?([\w-]+)/.exec(report)?.[1] ?? '';
  const at = placeIn(report);
  const verb = verbIn(report);

  if (/buffer-(over|under)flow$/.test(kind)) {
    const [, from, to] = /\[(\d+), (\d+)\) '[^\n]*<== Memory access/.exec(report) ?? [];
    const size = to
      ? Number(to) - Number(from)
      : (/(\d+)-byte region/.exec(report) ?? /\) of size (\d+)/.exec(report))?.[1];
    const isBefore = /underflows this|to the left of|before \d+-byte|before global/.test(
      report.match(/.*(<==|is located \d).*/)?.[0] ?? '',
    );
    const target = kind.startsWith('heap')
      ? block(placeIn(report.split('allocated by thread')[1]))
      : variableIn(report);
    return { ...outside(verb, isBefore, target, size), at };
  }
  const wording = new Map<string, Fault>([
    ['heap-use-after-free', afterFree(verb, placeIn(report.split('freed by thread')[1]))],
    ['stack-use-after-return', { what: `${verb} ${variableIn(report)} after its function had returned` }],
    ['stack-use-after-scope', { what: `${verb} ${variableIn(report)} after its block had ended` }],
    ['double-free', FAULTS.doubleFree],
    ['free', FAULTS.badFree],
    ['stack-overflow', FAULTS.stackOverflow],
    ['SEGV', /zero page/.test(report) ? FAULTS.nullPointer : FAULTS.badPointer],
    ['FPE', FAULTS.divisionByZero],
    ['alloc-dealloc-mismatch', FAULTS.mismatchedFree],
    ['ABRT', { what: 'stopped itself, by a failed assert or a call of abort' }],
  ]);
  const known = kind.endsWith('-param-overlap') ? FAULTS.overlap : wording.get(kind);
  return { what: `misused memory (${kind})`, ...known, at };
}
