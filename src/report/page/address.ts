/** Every view has its own address, after the #. */
import type { StudentView } from '../class/view.js';
import { state } from './store.js';

const numberOf = (student: StudentView) => state.view.students.indexOf(student) + 1;

export const labelOf = (student: StudentView): string =>
  state.hidesNames
    ? `Student ${numberOf(student)}`
    : student.people.flatMap(({ name }) => name ?? []).join(', ') || student.name;

/** A submission's name may be the student's, so it is hidden from the address too. */
export function address(...steps: (string | StudentView)[]): string {
  const stepOf = (student: StudentView) => (state.hidesNames ? `~${numberOf(student)}` : student.name);
  return `#/${steps.map((step) => encodeURIComponent(typeof step === 'string' ? step : stepOf(step))).join('/')}`;
}

export const currentAddress = () => parsed(location.hash);

function parsed(hash: string): { steps: string[]; query: URLSearchParams } {
  const [path = '', query] = hash.replace(/^#\/?/, '').split('?');
  const decoded = (step: string) => new URLSearchParams(`step=${step.replaceAll('+', '%2B')}`).get('step') ?? '';
  return { steps: path.split('/').map(decoded), query: new URLSearchParams(query) };
}

export function studentAt(step = ''): StudentView | undefined {
  const { students } = state.view;
  return (
    students.find(({ name }) => name === step) ??
    (/^~\d+$/.test(step) ? students[Number(step.slice(1)) - 1] : undefined)
  );
}

/** The same place, with its student named or numbered as the setting now is. */
export function readdressed(hash: string): string {
  const { steps } = parsed(hash);
  const student = studentAt(steps[steps[0] === 'student' ? 1 : 2]);
  return student ? address(...steps.slice(0, -1), student) : hash;
}

export const isHere = (hash: string): boolean => readdressed(hash) === readdressed(location.hash);
